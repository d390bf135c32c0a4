#include <gtest/gtest.h>

#include <tuple>

#include "robot/checker_cases.hpp"

namespace graze::test {
namespace {

/// A wavy sheet of samples, whose own origin may lie far off.
Shape drawn_map(Random& random, double scale, const Vec3& middle, bool is_cloud) {
  std::vector<Vec3> points(3000);
  for (Vec3& point : points) {
    point = random.point(1);
    point.z() = 0.1 * std::sin(5 * point.x()) * point.y();
    point = middle + scale * point;
  }
  if (is_cloud) return PointCloud(points, random.integer(0, 2) * 0.01 * scale);
  return Voxels::from_points(random.uniform(0.01, 0.1) * scale, points);
}

TEST(Checker, LinksAmongMapsAgreeWithEveryPairInTurn) {
  int free_count = 0, count = 0;
  for (int seed = 0; seed < 24; ++seed) {
    DrawnCell cell(seed);
    // More parts than visit a map together, and at times more maps than can wait for a visit.
    RobotDescription made = cell.robot.description();
    made.disabled_pairs.emplace();
    for (RobotLink& link : made.links) {
      for (int i = 0; i < seed % 5; ++i)
        link.shapes.push_back(
            {drawn_shape(cell.random, 0.1 * cell.scale), cell.random.pose(0.05 * cell.scale)});
      for (const RobotLink& other : made.links) {
        if (link.name < other.name) made.disabled_pairs->push_back({link.name, other.name});
      }
    }
    cell.robot = Robot(made);
    cell.scene = Scene();
    for (int i = 0; i < (seed % 8 == 3 ? 10 : 1); ++i) {
      const Vec3 middle = cell.random.point(seed % 3 == 1 ? 1e4 * cell.scale : 0);
      const Pose pose = cell.options.base * cell.random.pose(0) *
                        moved_to(cell.scale * Vec3(0, 0, seed % 8 == 3 ? 0.7 : 0.45) - middle);
      cell.scene.add(drawn_map(cell.random, cell.scale, middle, (seed / 4 + i) % 2 == 0), pose,
                     {.padding = seed % 2 * 0.01 * cell.scale});
    }
    const RobotChecker checker(cell.robot, cell.scene, cell.options);
    const auto is_free = [&](const Configuration& values) {
      std::vector<RobotPair> expected;
      for (const auto& gap : cell.gaps(values, 0)) expected.push_back(gap.pair);
      EXPECT_TRUE(checker.colliding_pairs(values) == expected) << seed;
      EXPECT_EQ(checker.is_free(values), expected.empty()) << seed;
      return expected.empty();
    };
    Configuration last = cell.draw();
    bool was_free = is_free(last);
    for (int i = 0; i < 12; ++i, ++count) {
      Configuration next = cell.draw(), from = last, to = next;
      const bool is_next_free = is_free(next);
      // Halving closes in on a touch, where the bounds have the least room.
      for (int step = 0; step < 14 && is_next_free != was_free; ++step) {
        const Configuration middle = between(from, to, 0.5);
        (is_free(middle) == was_free ? from : to) = middle;
      }
      free_count += is_next_free ? 1 : 0;
      std::tie(last, was_free) = std::pair(next, is_next_free);
    }
  }
  EXPECT_NEAR(free_count, count / 2.0, count / 3.0);
}

TEST(Checker, EdgesAmongMapsAreFreeUpToTheirFirstBlockAndNearlyMeetThere) {
  EdgeTally tally;
  for (int seed = 0; seed < 32; ++seed) {
    DrawnCell cell(seed);
    RobotDescription made = (seed % 3 == 2 ? cell.robot : of_spheres(cell)).description();
    made.disabled_pairs.emplace();
    for (const RobotLink& link : made.links) {
      for (const RobotLink& other : made.links) {
        if (link.name < other.name) made.disabled_pairs->push_back({link.name, other.name});
      }
    }
    cell.robot = Robot(made);
    cell.scene = Scene();
    const Vec3 middle = cell.random.point(seed % 5 == 1 ? 1e4 * cell.scale : 0);
    cell.scene.add(
        drawn_map(cell.random, cell.scale, middle, seed / 4 % 2 == 0),
        cell.options.base * cell.random.pose(0) * moved_to(cell.scale * Vec3(0, 0, 0.4) - middle),
        {.padding = seed % 2 * 0.01 * cell.scale});
    ASSERT_NO_FATAL_FAILURE(check_drawn_edges(cell, 10, tally)) << seed;
  }
  EXPECT_GT(std::min(tally.free, tally.blocked_midway), 30);
}

}  // namespace
}  // namespace graze::test
