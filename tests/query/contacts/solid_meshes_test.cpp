// Meshes with an inside: shallow presses, copies and wide margins.

#include <gtest/gtest.h>

#include <algorithm>

#include "graze/tessellate.hpp"
#include "query/contacts/contact_scenes.hpp"

namespace graze::test {
namespace {

// The meshes are convex, so their hulls give the depth by a method that shares nothing with theirs.
TEST(Contacts, ShallowPressOnARidgeIsNoDeeperThanItsWayOut) {
  const std::vector<TriangleMesh> meshes{samples::box({2, 2, 0.1}), tessellate(Cone(1, 0.5), 16),
                                         tessellate(Cylinder(0.5, 1), 8)};
  const std::vector<Shape> tools{Cone(1, 0.5), Cone(0.25, 2), Cylinder(0.5, 0.1), Box(1, 1, 0.1)};
  Random random(14);
  for (const TriangleMesh& mesh : meshes) {
    const Model model = solid(mesh);
    const ConvexHull hull(mesh.vertices);
    for (const Shape& tool : tools) {
      for (int i = 0; i < 150; ++i) {
        const Pose pose = approached(hull, tool, -std::pow(10, random.uniform(-4, -2)), random);
        const double depth = -signed_distance(hull, origin, tool, pose).distance;
        if (depth <= 0) continue;
        const double found = deepest(contacts(model, origin, tool, pose, {0.01}));
        EXPECT_LE(found, 2 * depth + 1e-6) << i;
        EXPECT_GE(found, depth / 2) << i;
      }
    }
  }
}

/// The deepest contact is as deep as the shortest move that frees `b`, which `intersects` confirms.
void expect_shortest_way_out(const Shape& a, const Shape& b, const Eigen::Quaterniond& turn,
                             const Vec3& place) {
  const Pose pose = moved_to(place) * turn.normalized();
  const Separation way_out = signed_distance(a, origin, b, pose);
  const double depth = -way_out.distance;
  ASSERT_GT(depth, 0);
  ASSERT_FALSE(intersects(a, origin, b, moved_to(1.001 * depth * way_out.normal) * pose));
  EXPECT_NEAR(deepest(contacts(a, origin, b, pose)), depth, 0.1 * depth);
  EXPECT_NEAR(deepest(contacts(b, pose, a, origin)), depth, 0.1 * depth);
}

// In each pose, the sunk features suggest a shift that ends at other features.
TEST(Contacts, ContactsThatADetourLedToAreNotTrusted) {
  const Model gear = solid(samples::gear()), nut = solid(samples::nut());
  expect_shortest_way_out(nut, Cone(0.5, 1), {-2, -9, 9, 2}, {-0.0058, -0.0078, -0.5619});
  expect_shortest_way_out(gear, Box(1, 0.5, 0.04), {-2, -1, -6, -2}, {-0.4057, 0.6978, 0.4613});
  expect_shortest_way_out(gear, nut, {1, 6, 6, -2}, {0.3825, 0.4324, -0.5894});
}

TEST(Contacts, ShallowFeatureDoesNotBarAShortcut) {
  expect_shortest_way_out(solid(samples::nut()), solid(tessellate(Cone(0.5, 1), 8)), {0, 5, -6, 0},
                          {0.1755, -0.0818, -0.4734});
}

// Bumps that catch on each other look like a wedge, but all press the same way.
TEST(Contacts, WedgeThatPressesFromOneSideHasAWayOut) {
  TriangleMesh mesh = samples::sphere(1, 16);
  Random random(1);
  for (Vec3& vertex : mesh.vertices) vertex *= 1 + random.uniform(-0.05, 0.05);
  const Model bumpy = solid(mesh);
  expect_shortest_way_out(bumpy, bumpy, {6, 3, -7, 1}, {-1.6387, 0.4392, -1.025});
  expect_shortest_way_out(solid(samples::gear()), bumpy, {-4, -9, -2, 8},
                          {0.6338, 0.0174, -1.1826});
}

TEST(Contacts, FineMeshDeepInABallIsPushedRightOut) {
  const Model fine = solid(samples::box({1, 1, 1}, 48));
  const auto found = contacts(Sphere(2), origin, fine, moved_to({1.75, 0, 0}));
  EXPECT_NEAR(deepest(found), 0.75, 1e-6);
}

TEST(Contacts, MeshOnItsOwnCopyIsPushedRightOut) {
  TriangleMesh open = samples::torus(0.7, 0.15, 24, 8);
  open.triangles.pop_back();
  for (const Model& model : {solid(samples::knot(1, 40, 6)), Model(open)}) {
    for (const double offset : {0.0, 1e-4, 0.01}) {
      const Pose pose = moved_to(offset * Vec3(0.6, 0, 0.8));
      const double depth = -signed_distance(model, origin, model, pose).distance;
      EXPECT_NEAR(deepest(contacts(model, origin, model, pose)), depth, 0.5 * depth) << offset;
    }
  }
}

TEST(Contacts, WideMarginOnFineMeshesFindsTheGap) {
  const Model ball = solid(samples::sphere(1, 50));
  const Pose pose = moved_to({0.3, 1, 2.5});
  const auto found = contacts(ball, origin, ball, pose, {1e9});
  ASSERT_FALSE(found.empty());
  EXPECT_NEAR(deepest(found), -distance(ball, origin, ball, pose).distance, 1e-9);
}

// Each ball of the cloud is convex, so its hull tells how near it is.
TEST(Contacts, WideMarginOnFineMeshesLosesNoContact) {
  Random random(16);
  const TriangleMesh ball = samples::sphere(1, 20);
  const ConvexHull ball_hull(ball.vertices);
  for (int trial = 0; trial < 4; ++trial) {
    const Pose spread = random.pose(0);
    TriangleMesh cloud;
    std::vector<double> gaps;
    for (int i = 0; i < 6; ++i) {
      // In every other trial, the first one is sunk.
      const double way = i == 0 && trial % 2 == 1 ? 1.29 : random.uniform(1.4, 3);
      const Vec3 center = spread * ((i < 3 ? way : -way) * Vec3::Unit(i % 3));
      const TriangleMesh bead = transformed(samples::sphere(0.3, 7), 1, center);
      gaps.push_back(
          signed_distance(ball_hull, origin, ConvexHull(bead.vertices), origin).distance);
      append(cloud, bead);
    }
    const Pose world = random.pose(10);
    const ModelOptions options{.solid = trial < 2};
    const auto found = contacts(Model(ball, options), world, Model(cloud, options), world, {5});
    for (const double gap : gaps) {
      const double tolerance = gap < 0 ? 1e-3 : trial % 2 == 1 ? 1e-4 : 1e-9;
      EXPECT_TRUE(std::ranges::any_of(
          found, [&](const Contact& contact) { return std::abs(contact.depth + gap) < tolerance; }))
          << "trial " << trial << ", gap " << gap;
    }
  }
}

}  // namespace
}  // namespace graze::test
