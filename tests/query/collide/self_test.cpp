// A mesh against itself: the filter for neighbours, and bundles of nearly identical triangles.

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "mesh/bundles.hpp"
#include "query/bundles/bundle_search.hpp"
#include "shape/model/model_data.hpp"
#include "support/hard_meshes.hpp"
#include "support/mesh_pairs.hpp"
#include "support/predicates.hpp"
#include "support/solid_meshes.hpp"
#include "tree/self/self_walk.hpp"

namespace graze::test {
namespace {

void expect_pairs_of_brute_force(const TriangleMesh& mesh) {
  const std::vector<Corners> triangles = world_triangles(mesh, origin);
  std::vector<TrianglePair> expected;
  for (std::uint32_t a = 0; a < triangles.size(); ++a) {
    for (std::uint32_t b = a + 1; b < triangles.size(); ++b) {
      if (triangles_meet_beyond_shared_corners(triangles[a], triangles[b]))
        expected.push_back({a, b});
    }
  }
  for_each_tree_and_target(
      mesh, false, [&](const Model& model) { ASSERT_TRUE(self_intersections(model) == expected); });
  EXPECT_TRUE(self_intersections(Model(transformed(mesh, -2)).refitted(mesh.vertices)) == expected);
}

TriangleMesh moved_mesh(TriangleMesh mesh, const Pose& pose) {
  for (Vec3& vertex : mesh.vertices) vertex = pose * vertex;
  return mesh;
}

/// Some vertices move onto or near a neighbour, its edge or its far side, so that fans fold over,
/// triangles collapse, and positions repeat under two numbers.
TriangleMesh crumpled(TriangleMesh mesh, Random& random) {
  for (int i = 0; i < 20; ++i) {
    const auto any = [&] { return random.integer(0, static_cast<int>(mesh.triangles.size()) - 1); };
    const auto [a, b, c] = mesh.triangles[any()];
    const double along = random.integer(-1, 3) / 2.0, across = random.integer(-2, 1) / 2.0;
    const Vec3 p = mesh.vertices[b];
    mesh.vertices[a] = p + along * (mesh.vertices[c] - p) + across * (mesh.vertices[a] - p);
    if (i % 2 == 0) mesh.vertices[a] += random.point(std::pow(10, random.uniform(-12, -2)));
    if (i % 5 == 0) mesh.triangles.push_back({b, a, mesh.triangles[any()][0]});
    if (i % 7 == 0) mesh.triangles.push_back({c, b, i == 0 ? b : a});
  }
  return mesh;
}

TEST(SelfWalk, MatchesBruteForceOnCrumpledMeshes) {
  Random random(21);
  const std::vector<TriangleMesh> meshes{cube_mesh(2, Vec3::Zero(), 4), samples::knot(1, 24, 4),
                                         fan_mesh(100, Vec3::Zero()),
                                         samples::box({1, 1e-5, 1e-7}, 4)};
  for (int round = 0; round < 48; ++round) {
    SCOPED_TRACE(round);
    TriangleMesh mesh = crumpled(meshes[round % 4], random);
    if (round % 3 != 0) mesh = moved_mesh(mesh, random.pose(round % 3 == 1 ? 1 : 1e6));
    if (round % 5 == 0) mesh = soup_of(world_triangles(mesh, origin));
    expect_pairs_of_brute_force(transformed(mesh, std::pow(0x1p50, round / 16 - 1)));
  }
  for (int round = 0; round < 6; ++round) {
    expect_pairs_of_brute_force(soup_of(degenerate_triangles(random, 40, 1, round % 2 * 1e6)));
    expect_pairs_of_brute_force(sliver_soup(random, 150));
  }
}

TEST(SelfWalk, ClearsTheNeighboursOfSmoothAndOfFlatMeshes) {
  for (const TriangleMesh& mesh : {samples::knot(), cube_mesh(1, Vec3::Zero(), 12)}) {
    for_each_tree_and_target(mesh, false, [&](const Model& model) {
      const detail::ModelData& data = detail::ModelData::of(model);
      std::size_t offers = 0;
      detail::walk_within(data.trees.whole, data.mesh.triangles, [&](std::uint32_t, std::uint32_t) {
        ++offers;
        return false;
      });
      EXPECT_LT(offers, mesh.triangles.size() / 10);
    });
  }
}

const TriangleMesh lone_triangle{{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{0, 1, 2}}};
const TriangleMesh flat_square{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
                               {{0, 1, 2}, {0, 2, 3}}};

/// Layers that do not cross: level, shaken within their planes, and hinged at a corner or an edge.
std::vector<TriangleMesh> clear_stacks(std::uint32_t layers, Random& random) {
  const Pose pose = random.pose(1);
  std::vector<TriangleMesh> stacks;
  for (const TriangleMesh& layer : {lone_triangle, flat_square}) {
    for (const std::uint32_t fixed : {0, 1, 2}) {
      for (const double shake : {0.0, 1e-5}) {
        // Shaking would tilt hinged layers through each other.
        if (shake > 0 && fixed > 0) continue;
        stacks.push_back(moved_mesh(stacked(layer, layers, 1e-12, {shake, shake, 0}, fixed), pose));
      }
    }
  }
  return stacks;
}

TEST(Bundles, CrossThemselvesWhereBruteForceSays) {
  Random random(22);
  std::vector<TriangleMesh> meshes = clear_stacks(200, random);
  for (const double shake : {1e-15, 3e-10, 1e-2})
    meshes.push_back(stacked(lone_triangle, 300, 1e-10, Vec3::Constant(shake), 0));
  meshes.push_back(stacked(flat_square, 200, 1e-10, {1e-9, 1e-9, 1e-10}, 1));
  meshes.push_back(together(meshes[0], together(cube_mesh(1), fan_mesh(400, {0, 0, 0.5}))));
  meshes.push_back(with_repeats(meshes[8], 7, 400));
  for (const TriangleMesh& mesh : meshes) {
    SCOPED_TRACE(&mesh - meshes.data());
    EXPECT_TRUE(detail::may_have_bundles(detail::IndexedMesh(mesh)));
    expect_pairs_of_brute_force(mesh);
  }
  EXPECT_FALSE(detail::may_have_bundles(detail::IndexedMesh(samples::sphere(1, 64))));
  EXPECT_FALSE(detail::may_have_bundles(detail::IndexedMesh(fan_mesh(30000, Vec3::Zero()))));
}

TEST(Bundles, MeetEachOtherAsTheirTrianglesDo) {
  Random random(24);
  for (int round = 0; round < 12; ++round) {
    SCOPED_TRACE(round);
    const double shake = std::pow(10, -2 - 3 * (round % 4));
    const TriangleMesh mesh =
        stacked(lone_triangle, 256, shake / 100, Vec3::Constant(shake), round % 3 / 2);
    const Model model(mesh);
    ASSERT_FALSE(detail::ModelData::of(model).trees.forest.empty());
    Pose pose = round % 3 == 0 ? moved_to({0, 0, 1}) : random.pose(0.5) * moved_to({3, 0, 0});
    const Separation apart = distance(model, origin, model, pose);
    pose.translation() -= (apart.distance + (round % 5 - 2) * shake) * apart.normal;

    const std::vector<TrianglePair> expected = pairs_by_brute_force(
        world_triangles(mesh, origin), world_triangles(mesh, pose), triangles_meet);
    EXPECT_TRUE(intersecting_triangles(model, origin, model, pose) == expected);
    EXPECT_EQ(intersects(model, origin, model, pose), !expected.empty());
    double least = detail::infinity;
    for (const Corners& corners : world_triangles(mesh, origin))
      least = std::min(least, distance(Model(soup_of({corners})), origin, model, pose).distance);
    const double found = distance(model, origin, model, pose).distance;
    EXPECT_NEAR(found, least, 1e-10);
    EXPECT_EQ(found == 0, !expected.empty());
    EXPECT_TRUE(within_distance(model, origin, model, pose, least * (1 + 1e-9)));
  }
}

TEST(Bundles, CostAFewTestsForEachTriangle) {
  Random random(23);
  for (const TriangleMesh& given : clear_stacks(2000, random)) {
    const detail::IndexedMesh mesh(given);
    std::vector<std::uint32_t> rest = detail::Copies(mesh).originals(mesh.triangles.size());
    std::vector<detail::Bundle> bundles;
    for (const auto& triangles : detail::take_bundles(mesh, rest, 48))
      bundles.push_back(detail::placed_bundle({mesh, detail::identity_placement}, triangles));
    EXPECT_TRUE(rest.empty());
    std::size_t offers = 0;
    const auto count = [&](std::uint32_t, std::uint32_t) {
      ++offers;
      return false;
    };
    for (std::size_t i = 0; i < bundles.size(); ++i) {
      detail::search_within(bundles[i], count);
      for (std::size_t j = 0; j < i; ++j) detail::search_neighbours(bundles[i], bundles[j], count);
    }
    EXPECT_LT(offers, 25 * mesh.triangles.size()) << mesh.vertices.size();
  }
}

}  // namespace
}  // namespace graze::test
