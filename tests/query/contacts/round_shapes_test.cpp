// Balls, rods and cones.

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <set>

#include "query/contacts/contact_scenes.hpp"

namespace graze::test {
namespace {

TEST(Contacts, RoundShapesRestOnTheirEnds) {
  const Pose lying = turned(std::numbers::pi / 2, Vec3::UnitY());
  for (const auto& [name, floor] : floors(1)) {
    for (const double depth : {-0.001, 0.0, 0.01}) {
      SCOPED_TRACE(testing::Message() << name << ", depth " << depth);
      for (const Shape& rod : {Shape(Cylinder(0.25, 2)), Shape(Capsule(0.25, 2))}) {
        const auto ends =
            contacts(floor, origin, rod, moved_to({0, 0.03, 0.25 - depth}) * lying, {0.002});
        ASSERT_EQ(ends.size(), 2);
        EXPECT_NEAR(std::abs(ends[0].point.x() - ends[1].point.x()), 2, 1e-5);
        EXPECT_NEAR(deepest(ends), depth, 1e-7);
      }
      for (const Shape& upright : {Shape(Cylinder(0.5, 1)), Shape(Cone(0.5, 1))}) {
        const auto rim = contacts(floor, origin, upright, moved_to({0, 0, 0.5 - depth}), {0.002});
        ASSERT_EQ(rim.size(), 4);
        for (const Contact& contact : rim) EXPECT_NEAR(contact.point.head<2>().norm(), 0.5, 1e-6);
      }
    }
  }
  const Capsule log(0.25, 2);
  const auto logs = contacts(log, origin, log, moved_to({0.49, 0, 0.5}));
  ASSERT_EQ(logs.size(), 2);
  EXPECT_NEAR(std::abs(logs[0].point.z() - logs[1].point.z()), 1.5, 1e-9);
}

TEST(Contacts, RodAlongAnEdgeRestsOnBothEnds) {
  // The prism's edge is sharp, and its bevelled ends look more along x than its sides do.
  const ConvexHull prism(std::vector<Vec3>{
      {0, 0, -0.5}, {0, 0, 0.5}, {-1, 0.2, -1}, {-1, -0.2, -1}, {-1, 0.2, 1}, {-1, -0.2, 1}});
  const Pose on_edge = turned(std::numbers::pi / 4, Vec3::UnitZ()) * moved_to({-0.5, 0.5, 0});
  std::vector<std::tuple<std::string, Shape, Pose>> blocks{{"prism", prism, origin}};
  for (const auto& [name, cube] : cubes(1)) {
    if (name != "support" && name != "fine") blocks.emplace_back(name, cube, on_edge);
  }
  Random random(13);
  for (const auto& [name, block, own] : blocks) {
    for (int i = 0; i < 48; ++i) {
      SCOPED_TRACE(testing::Message() << name << " " << i);
      const double length = i % 2 == 0 ? 2 : 0.5;
      const double depth = i % 3 == 0 ? 0.001 : -0.001;
      const double skew = i < 36 ? 0 : 1e-3;
      const Shape rod = i % 4 < 2 ? Shape(Cylinder(0.1, length)) : Shape(Capsule(0.1, length));
      const Pose world = random.pose(1);
      const Pose around = world * turned(random.uniform(-0.7, 0.7), Vec3::UnitZ());
      const Pose pose = around * moved_to({0.1 - depth, 0, 0}) * turned(skew, Vec3::UnitX());
      const auto found = contacts(block, world * own, rod, pose, {0.01});
      ASSERT_EQ(patch_count(found), 1);
      EXPECT_TRUE(found.size() == 2 || skew > 0) << found.size();
      std::set<double> heights;
      for (const Contact& contact : found) {
        EXPECT_LT((contact.normal - around.linear().col(0)).norm(), 1e-4 + 10 * skew);
        EXPECT_LT(contact.depth, depth + 1e-8);
        EXPECT_LT(closest_point(block, world * own, contact.point).distance,
                  std::abs(contact.depth) / 2 + 1e-5);
        if (contact.depth > depth - 1e-7 - 2 * skew * skew)
          heights.insert((world.inverse() * contact.point).z());
      }
      ASSERT_FALSE(heights.empty());
      EXPECT_NEAR(*heights.rbegin() - *heights.begin(), std::min(length, 1.0), 1e-4 + skew);
    }
  }
}

// Each convex chip is nearest to the ball at one place, which a convex query finds without a tree.
TEST(Contacts, EachChipAroundABallHasAPointAtItsDistance) {
  Random random(11);
  const TriangleMesh ball = samples::sphere(1, 5);
  const ConvexHull ball_hull(ball.vertices);
  for (int trial = 0; trial < 200; ++trial) {
    const Pose spread = random.pose(0);
    TriangleMesh chips;
    std::vector<double> gaps;
    for (int octant = 0; octant < 8; ++octant) {
      const auto sign = [&](int bit) { return (octant >> bit & 1) != 0 ? 1.0 : -1.0; };
      TriangleMesh chip = samples::box(Vec3::Constant(0.16) + random.point(0.15));
      const Pose pose = spread * moved_to(0.9 * Vec3(sign(0), sign(1), sign(2))) * random.pose(0);
      for (Vec3& vertex : chip.vertices) vertex = pose * vertex;
      const Separation far = signed_distance(ball_hull, origin, ConvexHull(chip.vertices), origin);
      gaps.push_back(random.uniform(1e-4, 0.1));
      append(chips, transformed(chip, 1, (gaps.back() - far.distance) * far.normal));
    }
    const Pose world = random.pose(trial % 2 == 0 ? 1 : 1e4);
    const ModelOptions options{.solid = trial % 4 < 2};
    const auto found = contacts(Model(ball, options), world, Model(chips, options), world, {0.1});
    for (const double gap : gaps) {
      EXPECT_TRUE(std::ranges::any_of(
          found, [&](const Contact& contact) { return std::abs(contact.depth + gap) < 1e-7; }))
          << "trial " << trial << ", gap " << gap;
    }
  }
}

}  // namespace
}  // namespace graze::test
