#include <gtest/gtest.h>

#include <numeric>

#include "support/hard_meshes.hpp"
#include "support/mesh_pairs.hpp"
#include "support/vector_targets.hpp"
#include "tree/build/build.hpp"
#include "tree/build/fit.hpp"
#include "tree/build/hierarchy.hpp"
#include "tree/build/reshape.hpp"

namespace graze::test {
namespace {

TEST(Reshape, SortsOutTwoWallsThatShareTheirLeaves) {
  using namespace detail;
  // Strips of a floor and of a wall, of which each leaf starts with one of the other's.
  TriangleMesh corner;
  for (std::uint32_t i = 0; i < 14; ++i) {
    const double x = i % 7;
    const bool is_wall = (i < 7) == (i % 7 == 3);
    corner.vertices.insert(corner.vertices.end(),
                           {{x, 0, 0}, {x + 1, 0, 0}, is_wall ? Vec3(x, 0, 3) : Vec3(x, 3, 0)});
    corner.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  const IndexedMesh mesh(corner);
  std::array<Packet, 2> packets{};
  std::array<LeafDraft, 2> leaves{};
  for (std::uint32_t i = 0; i < 2; ++i) {
    std::array<std::uint32_t, 7> triangles{};
    std::iota(triangles.begin(), triangles.end(), 7 * i);
    pack(mesh, ModelFrame(mesh), triangles, {}, packets[i]);
    const FitJob job{{&packets[i], 1}, moments_of(packets[i]).covariance};
    fit_boxes({&job, 1}, /*oriented=*/true, &leaves[i].box);
    leaves[i].size = 7;
    EXPECT_GT(std::ranges::min(leaves[i].box.half), 0.01);
  }
  reshape_leaves(packets, leaves, /*oriented=*/true);
  for (const LeafDraft& leaf : leaves) EXPECT_LT(std::ranges::min(leaf.box.half), 1e-4);
}

TEST(Fit, FindsTheBoxOfAFewOutlyingCorners) {
  using namespace detail;
  // A dense, tilted egg turns the principal axes, and hides the block's few corners from
  // any even sample. Only those are on the best box, and no triangle has its frame.
  Random random(8);
  for (int trial = 0; trial < 20; ++trial) {
    const Vec3 half(1, 0.8, 0.6);
    TriangleMesh block = samples::sphere(0.3, 8);
    for (Vec3& vertex : block.vertices) vertex = vertex.cwiseProduct(Vec3(2, 1.5, 1));
    const Pose tilt(Eigen::AngleAxisd(0.25, random.direction()));
    for (Vec3& vertex : block.vertices) vertex = tilt * vertex;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 tip = half.cwiseProduct(
          Vec3((corner & 1) * 2 - 1, (corner >> 1 & 1) * 2 - 1, (corner >> 2) * 2 - 1));
      const auto first = static_cast<std::uint32_t>(block.vertices.size());
      block.vertices.insert(block.vertices.end(), {tip, 0.9 * tip + 0.02 * random.direction(),
                                                   0.9 * tip + 0.02 * random.direction()});
      block.triangles.push_back({first, first + 1, first + 2});
    }
    const Tree tree = build_tree(IndexedMesh(block), /*oriented=*/true);
    const FloatBox root = box_in_lane(tree.obb_nodes[0], 0);
    for (int i = 0; i < 3; ++i)
      EXPECT_NEAR(tree.frame.scale * root.half[i], half[i], 0.03) << trial;
  }
}

TEST(Reshape, LeavesEachTriangleInOneBoxOnEveryVectorTarget) {
  using namespace detail;
  Random random(5);
  for (const TriangleMesh& given :
       {samples::gear(), samples::knot(1, 200, 12), sliver_soup(random, 700),
        fan_mesh(600, {0, 0, 1}), with_repeats(samples::sphere(1, 4), 5, 100)}) {
    const IndexedMesh mesh(given);
    const Tree tree = build_tree(mesh, /*oriented=*/true);
    std::vector<int> uses(mesh.triangles.size());
    for (BoxIndex index = 0; index < tree.obb_nodes.size() * lane_count; ++index) {
      const ObbNode& node = tree.obb_nodes[index / lane_count];
      const Child child = node.child[index % lane_count];
      if (!child.is_leaf()) continue;
      const FloatBox box = box_in_lane(node, index % lane_count);
      const auto& triangles = tree.packets[child.packet()].triangle;
      ASSERT_EQ(triangles[lane_count - 1], triangles[child.triangle_count() - 1]);
      for (const std::uint32_t triangle : std::span(triangles, child.triangle_count())) {
        ++uses[triangle];
        for (const Point& corner : mesh.triangle(triangle)) {
          const auto wide = [](const Float3& v) { return Point{v[0], v[1], v[2]}; };
          const Point offset = tree.frame.normalised(corner) - wide(box.center);
          for (int i = 0; i < 3; ++i)
            ASSERT_LE(std::abs(dot(wide(box.axes[i]), offset)), box.half[i]);
        }
      }
    }
    EXPECT_EQ(std::ranges::count(uses, 1), std::ssize(uses));

    on_each_vector_target([&] {
      const Tree again = build_tree(mesh, /*oriented=*/true);
      ASSERT_EQ(again.packets.size(), tree.packets.size());
      for (std::size_t i = 0; i < tree.packets.size(); ++i)
        ASSERT_TRUE(std::ranges::equal(again.packets[i].triangle, tree.packets[i].triangle));
    });
  }
}

}  // namespace
}  // namespace graze::test
