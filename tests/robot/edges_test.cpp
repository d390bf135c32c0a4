#include <gtest/gtest.h>

#include <future>
#include <numbers>

#include "robot/checker_cases.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

TEST(Checker, EdgesAreFreeUpToTheirFirstBlockAndNearlyMeetThere) {
  EdgeTally tally;
  for (int seed = 0; seed < 60; ++seed) {
    DrawnCell cell(seed);
    ASSERT_NO_FATAL_FAILURE(check_drawn_edges(cell, 12, tally)) << seed;
  }
  EXPECT_GT(std::min(tally.free, tally.blocked_midway), 100);
}

// Each edge is blocked by a speck that a link's outermost point only just reaches, for an instant.
TEST(Checker, NoEdgePassesASpeckThatItGrazes) {
  for (int seed = 0; seed < 400; ++seed) {
    Random random(seed);
    RobotDescription made = drawn_robot(random, 1).description();
    for (RobotLink& link : made.links) link.shapes.clear();
    const Shape shape = drawn_shape(random, 0.08);
    made.links.back().shapes = {{shape, random.pose(0.1)}};
    const Robot bare(made);
    const Configuration from = drawn_configuration(random, bare, 1);
    const Configuration to =
        between(from, drawn_configuration(random, bare, 1), random.uniform(0, 1));
    const double time = random.uniform(0, 1);
    const std::vector<Pose> poses = plain_link_poses(bare, between(from, to, time), origin);
    const Pose pose = poses.back() * made.links.back().shapes[0].pose;
    const Vec3 speck = closest_point(shape, pose, pose * (10 * random.direction())).point;

    // The speck is an obstacle, or else rides on another link.
    Scene scene;
    const std::size_t holder = seed % poses.size();
    made.links[holder].shapes.push_back({Sphere(1e-7), moved_to(poses[holder].inverse() * speck)});
    made.disabled_pairs.emplace();
    if (!Robot(made).is_pair(holder, poses.size() - 1) || seed % 3 == 0) {
      made.links[holder].shapes.pop_back();
      const Shape cloud = PointCloud(std::vector<Vec3>{{0, 0, 0}, {9, 9, 9}}, 1e-7);
      scene.add(seed % 2 == 0 ? cloud : Shape(Sphere(1e-7)), moved_to(speck));
    }
    const RobotChecker checker(Robot(made), scene);
    ASSERT_FALSE(checker.is_free(from, to)) << seed;
    ASSERT_LE(checker.first_block(from, to)->fraction, time) << seed;
  }
}

TEST(Checker, AnEdgeThatMissesByATenthOfAMillimetreIsFree) {
  const Model mesh(samples::box({1, 0.02, 0.02}), {.solid = true});
  for (const Shape& rod : {Shape(Box(1, 0.02, 0.02)), Shape(mesh)}) {
    for (const double gap : {1e-4, -1e-6}) {
      Scene tip, sheet;
      tip.add(Sphere(0.01), moved_to({0, std::hypot(1, 0.01) + 0.01 + gap, 0}));
      const TriangleMesh plate{{{-3, -3, 0}, {3, -3, 0}, {0, 4, 0}, {0, -3, 1}},
                               {{0, 1, 2}, {0, 1, 3}}};
      sheet.add(Model(plate), moved_to({0, 0, -0.01 - gap}));
      EXPECT_EQ(RobotChecker(turning_rod(rod), tip).is_free({0}, {3}), gap > 0);
      EXPECT_EQ(RobotChecker(turning_rod(rod), sheet).is_free({0}, {0.5}), gap > 0);
    }
  }
}

/// A wall round the z axis, with no ends.
TriangleMesh round_wall(double radius, double height, std::uint32_t sides) {
  TriangleMesh mesh;
  for (std::uint32_t i = 0; i < 2 * sides; ++i) {
    const double angle = 2 * std::numbers::pi * (i % sides) / sides;
    mesh.vertices.emplace_back(radius * std::cos(angle), radius * std::sin(angle),
                               i < sides ? -height / 2 : height / 2);
  }
  for (std::uint32_t i = 0, next = 1; i < sides; ++i, next = (i + 1) % sides)
    mesh.triangles.insert(mesh.triangles.end(),
                          {{i, next, sides + i}, {next, sides + next, sides + i}});
  return mesh;
}

TEST(Checker, AShaftTurnsInItsBoreUnlessItRunsOut) {
  constexpr double play = 1.1e-4;
  const double to_corner = 1 / std::cos(std::numbers::pi / 96);
  for (const Shape& shaft : {Shape(Cylinder(0.3, 0.1)), Shape(Model(round_wall(0.3, 0.1, 40)))}) {
    // It starts in the middle of the bore, and is twice the runout aside after half a turn.
    for (const double runout : {0.0, 0.7 * play}) {
      Scene scene;
      scene.add(Model(round_wall((0.3 + play) * to_corner, 0.2, 96)), moved_to({-runout, 0, 0}));
      const RobotChecker checker(
          Robot({.links = {{"base"}, {"shaft", {{shaft, moved_to({-runout, 0, 0})}}}},
                 .joints = {{"turn", RobotJointType::continuous, "base", "shaft"}}}),
          scene);
      const std::size_t before = allocation_count();
      const std::optional<EdgeBlock> block = checker.first_block({0}, {6.28});
      EXPECT_EQ(allocation_count(), before);
      EXPECT_EQ(checker.is_free({0}, {6.28}), runout == 0);
      ASSERT_EQ(block.has_value(), runout > 0);
      for (int i = 0; block && i < 200; ++i)
        EXPECT_TRUE(checker.is_free({6.28 * block->fraction * i / 200}));
    }
  }
}

TEST(Checker, AnEdgeCountsWholeTurns) {
  Scene scene;
  scene.add(Sphere(0.01), moved_to({0, -0.5, 0}));
  const RobotChecker checker(turning_rod(Box(1, 0.02, 0.02)), scene);
  EXPECT_TRUE(checker.is_free({0}, {4}));
  EXPECT_NEAR(1000 * checker.first_block({0}, {1000})->fraction, 1.5 * M_PI - std::asin(0.04),
              1e-3);
  EXPECT_THAT(([&] { checker.is_free({0}, {1e5}); }),
              throws_error(ErrorCode::limit_exceeded, "turn"));
}

TEST(Checker, AnswersAreTheSameOnEveryThreadAndInstructionSet) {
  DrawnCell cell(2);
  const RobotChecker checker(cell.robot, cell.scene, cell.options);
  std::vector<double> path;
  for (int i = 0; i < 100; ++i) std::ranges::copy(cell.draw(0.5), std::back_inserter(path));
  const auto fractions = [&] {
    std::vector<double> all;
    const std::size_t width = checker.variables().size();
    for (std::size_t i = width; i < path.size(); i += width) {
      const auto block =
          checker.first_block(std::span(&path[i - width], width), std::span(&path[i], width));
      all.push_back(block ? block->fraction : 2);
    }
    return all;
  };
  std::vector<double> expected;
  for (const auto& block : checker.path_blocks(path, 100))
    expected.push_back(block ? block->fraction : 2);
  auto other = std::async(std::launch::async, fractions);
  EXPECT_EQ(fractions(), expected);
  EXPECT_EQ(other.get(), expected);
  on_each_vector_target([&] { EXPECT_EQ(fractions(), expected); });
}

TEST(Checker, AYesOrNoAllocatesNothing) {
  for (int seed = 0; seed < 15; ++seed) {
    DrawnCell cell(seed);
    const RobotChecker checker(cell.robot, cell.scene, cell.options);
    for (int i = 0; i < 10; ++i) {
      const Configuration from = cell.draw(), to = cell.draw();
      const std::size_t before = allocation_count();
      checker.is_free(from);
      checker.is_free(from, to);
      checker.first_block(from, to);
      ASSERT_EQ(allocation_count(), before) << seed;
    }
  }
}

}  // namespace
}  // namespace graze::test
