#pragma once

// What the tests of the checker share.

#include <gtest/gtest.h>

#include <array>
#include <optional>

#include "robot/drawn_robots.hpp"

namespace graze::test {

/// Gives each link up to 20 spheres in place of its shapes.
inline Robot of_spheres(DrawnCell& cell) {
  RobotDescription made = cell.robot.description();
  for (RobotLink& link : made.links) {
    link.shapes.clear();
    for (int i = std::array{1, 3, 8, 20}[cell.random.integer(0, 3)]; i > 0; --i) {
      link.shapes.push_back({Sphere(cell.random.uniform(0.001, 0.04) * cell.scale),
                             cell.random.pose(0.06 * cell.scale)});
    }
  }
  return Robot(made);
}

/// A rod of a metre that turns about z.
inline Robot turning_rod(const Shape& rod) {
  return Robot({.links = {{"base"}, {"rod", {{rod, moved_to({0.5, 0, 0})}}}},
                .joints = {{"turn", RobotJointType::continuous, "base", "rod"}}});
}

/// By the check of configurations, which another test holds to brute force.
inline void expect_free_up_to(const DrawnCell& cell, const RobotChecker& checker,
                              const Configuration& from, const Configuration& to, double end) {
  constexpr int samples = 1500;
  for (int i = 0; i < samples; ++i)
    ASSERT_TRUE(checker.is_free(between(from, to, end * i / samples))) << i;
  EXPECT_TRUE(cell.gaps(between(from, to, end * (1 - 1e-9)), 0).empty());
}

struct EdgeTally {
  int free = 0, blocked_midway = 0;
};

/// Drawn edges are free up to their first block, and nearly meet there.
inline void check_drawn_edges(DrawnCell& cell, int count, EdgeTally& tally) {
  const RobotChecker checker(cell.robot, cell.scene, cell.options);
  for (int i = 0; i < count; ++i) {
    SCOPED_TRACE(testing::Message() << "edge " << i);
    const Configuration from = cell.draw(), to = between(from, cell.draw(), i % 2 == 0 ? 1 : 0.2);
    const std::optional<EdgeBlock> block = checker.first_block(from, to);
    ASSERT_EQ(checker.is_free(from, to), !block);
    if (!block || block->fraction > 0)
      expect_free_up_to(cell, checker, from, to, block ? block->fraction : 1);
    tally.free += block ? 0 : 1;
    if (!block) continue;
    tally.blocked_midway += block->fraction > 0 ? 1 : 0;
    const auto near =
        cell.gaps(between(from, to, block->fraction), 1.01 * *checker.options().tolerance);
    EXPECT_EQ(std::ranges::count(near, RobotPair(*block), &DrawnCell::Gap::pair), 1);
  }
}

}  // namespace graze::test
