#include <gtest/gtest.h>

#include <future>
#include <numbers>

#include "graze/io.hpp"
#include "robot/drawn_robots.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

TEST(Checker, ConfigurationsAgreeWithEveryPairInTurn) {
  int free_count = 0, count = 0;
  for (int seed = 0; seed < 60; ++seed) {
    DrawnCell cell(seed);
    const RobotChecker checker(cell.robot, cell.scene, cell.options);
    std::vector<double> all;
    std::vector<bool> answers;
    for (int i = 0; i < 60; ++i, ++count) {
      const Configuration values = cell.draw();
      std::vector<RobotPair> expected;
      for (const auto& gap : cell.gaps(values, 0)) expected.push_back(gap.pair);
      ASSERT_TRUE(checker.colliding_pairs(values) == expected) << seed << ' ' << i;
      ASSERT_EQ(checker.is_free(values), expected.empty()) << seed << ' ' << i;
      all.insert(all.end(), values.begin(), values.end());
      answers.push_back(expected.empty());
      free_count += expected.empty() ? 1 : 0;
    }
    EXPECT_EQ(checker.is_free_batch(all, answers.size()), answers);
  }
  EXPECT_NEAR(free_count, count / 2.0, count / 3.0);
}

TEST(Checker, DistancesAndGradientsAgreeWithEveryPairInTurn) {
  int sloped = 0, kinked = 0;
  for (int seed = 0; seed < 40; ++seed) {
    DrawnCell cell(seed);
    cell.options = {.base = cell.options.base};
    const RobotChecker checker(cell.robot, cell.scene, cell.options);
    for (int i = 0; i < 4; ++i) {
      const Configuration values = cell.draw(), other = cell.draw();
      const double limit = 0.15 * cell.scale, step = 1e-5;
      const auto expected = cell.gaps(values, limit);
      const std::vector<RobotDistance> found = checker.distances(values, limit);
      const auto ahead = checker.distances(between(values, other, step), limit);
      const auto behind = checker.distances(between(values, other, -step), limit);
      ASSERT_EQ(found.size(), expected.size()) << seed;
      for (std::size_t k = 0; k < found.size(); ++k) {
        const Separation& gap = found[k].separation;
        const auto& body = found[k].b;
        const double padding = body.link ? 0 : cell.scene.options(body.body.handle).padding;
        ASSERT_TRUE(RobotPair(found[k]) == expected[k].pair);
        EXPECT_NEAR(std::max(gap.distance, -padding), expected[k].distance, 1e-8 * cell.scale);
        EXPECT_LT((gap.point_b - gap.point_a - gap.distance * gap.normal).norm(),
                  1e-6 * cell.scale);
        if (ahead.size() != found.size() || behind.size() != found.size()) continue;
        double slope = 0;
        for (std::size_t j = 0; j < values.size(); ++j)
          slope += found[k].gradient[j] * (other[j] - values[j]);
        const double change = ahead[k].separation.distance - behind[k].separation.distance;
        const bool agrees = std::abs(change / (2 * step) - slope) < 1e-3 * cell.scale;
        // The depth of concave shapes is found by a search, which may change its mind.
        if (gap.distance < -padding) {
          ++(agrees ? sloped : kinked);
        } else {
          EXPECT_TRUE(agrees) << seed;
        }
      }
    }
  }
  EXPECT_GT(sloped, 50);
  EXPECT_LE(kinked, sloped / 5);
}

TEST(Checker, TheDepthOfALinkIsThatOfItsShape) {
  Random random(1);
  for (const TriangleMesh& mesh : {samples::sphere(1, 3), samples::torus(1, 0.3, 12, 6)}) {
    const Model link(mesh, {.solid = true});
    for (int i = 0; i < 20; ++i) {
      Scene scene;
      const Pose pose = random.pose(1);
      const Shape shape = i % 4 == 0 ? Shape(HalfSpace({0, 0, 1}, 0)) : Box(0.5, 0.3, 0.4);
      scene.add(shape, pose, {.padding = 0.1});
      const RobotChecker checker(Robot({.links = {{"a", {{link}}}}}), scene);
      EXPECT_NEAR(checker.distances({}, endless).at(0).separation.distance,
                  signed_distance(link, origin, shape, pose).distance - 0.1, 1e-6);
    }
  }
}

/// A closed mesh: an outline of radii and heights, from the z axis back to it, turned to a square.
TriangleMesh square_vessel(const std::vector<std::array<double, 2>>& outline) {
  TriangleMesh mesh;
  for (const auto& [half, z] : outline) {
    const auto ring = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(),
                         {{half, half, z}, {-half, half, z}, {-half, -half, z}, {half, -half, z}});
    for (std::uint32_t i = 0; ring > 0 && i < 4; ++i) {
      const std::uint32_t a = ring + i, b = ring + (i + 1) % 4;
      if (mesh.vertices[a - 4].x() != 0) mesh.triangles.push_back({a - 4, b - 4, b});
      if (half != 0) mesh.triangles.push_back({a - 4, b, a});
    }
  }
  return mesh;
}

// Each hull's deepest point lies on the mesh, and each hull's faces are all near it.
TEST(Checker, WhatPressesOnALinkFromWithinLeavesByTheInnerWall) {
  const TriangleMesh cavity =
      square_vessel({{0, -0.1}, {1, -0.1}, {1, 2}, {0, 2}, {0, 1.9}, {0.9, 1.9}, {0.9, 0}, {0, 0}});
  const TriangleMesh bottle = square_vessel(
      {{0, -0.1}, {1, -0.1}, {1, 2}, {0.01, 2}, {0.01, 1.9}, {0.9, 1.9}, {0.9, 0}, {0, 0}});
  constexpr double press = 1e-3;
  for (const TriangleMesh& mesh : {cavity, bottle}) {
    for (const Shape& probe : {Shape(Sphere(0.1)), Shape(Box(0.2, 0.2, 0.2))}) {
      const Pose pose = moved_to({0.3, 0.1, 0.1});
      RobotDescription made{
          .links = {{"base"}, {"vessel", {{Model(mesh, {.solid = true})}}}},
          .joints = {{"lift", RobotJointType::prismatic, "base", "vessel", origin, {0, 0, 1}}},
          .disabled_pairs = std::vector<DisabledPair>()};
      Scene scene;
      scene.add(probe, pose);
      const RobotChecker in_scene(Robot(made), scene);
      made.links[0].shapes = {{probe, pose}};
      for (const RobotChecker& checker : {in_scene, RobotChecker(Robot(made), Scene())}) {
        const RobotDistance found = checker.distances({press}, 1).at(0);
        EXPECT_NEAR(found.separation.distance, -press, 1e-7);
        EXPECT_NEAR(found.gradient[0], -1, 1e-6);
      }
    }
  }
}

TEST(Checker, WhatPressesOnTheSideOfAShallowPitLeavesByThatSide) {
  // The way out of the hull leads over the rim, and is four times as long.
  const Model link(square_vessel({{0, -1}, {1, -1}, {1, 0}, {0.1, 0}, {0.1, -0.01}, {0, -0.01}}),
                   {.solid = true});
  // Its tip is 1 mm into the side, and 4 mm under the rim.
  const ConvexHull wedge({{0.101, 0, -0.004}, {0, 0.02, 0}, {0, -0.02, 0}, {0, 0, 0.05}});
  for (int side = 0; side < 4; ++side) {
    Scene scene;
    scene.add(wedge, Pose(Eigen::AngleAxisd(side * std::numbers::pi / 2, Vec3::UnitZ())));
    const RobotChecker checker(Robot({.links = {{"a", {{link}}}}}), scene);
    EXPECT_NEAR(checker.distances({}, 1).at(0).separation.distance, -1e-3, 1e-7);
  }
}

/// Gives each link up to 20 spheres in place of its shapes.
Robot of_spheres(DrawnCell& cell) {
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

TEST(Checker, LinksOfSpheresAreAsFarApartAsTheirNearestTwo) {
  int count = 0;
  for (int seed = 0; seed < 40; ++seed) {
    DrawnCell cell(seed);
    const Robot robot = of_spheres(cell);
    const RobotChecker checker(robot, Scene(), cell.options);
    for (int i = 0; i < 20; ++i) {
      const Configuration values = cell.draw();
      const std::vector<Pose> poses = plain_link_poses(robot, values, origin);
      const double limit = i % 2 == 0 ? endless : 0.1 * cell.scale;
      const std::vector<RobotDistance> found = checker.distances(values, limit);
      std::size_t next = 0;
      for (std::size_t a = 0; a < poses.size(); ++a) {
        for (std::size_t b = a + 1; b < poses.size(); ++b) {
          double least = endless;
          for (const auto& p : robot.links()[a].shapes) {
            for (const auto& q : robot.links()[b].shapes) {
              least = std::min(least, signed_distance(p.shape, poses[a] * Pose(p.pose), q.shape,
                                                      poses[b] * Pose(q.pose))
                                          .distance);
            }
          }
          if (!robot.is_pair(a, b) || least > limit) continue;
          ASSERT_NEAR(found.at(next++).separation.distance, least, 1e-9 * cell.scale) << seed;
          ++count;
        }
      }
      ASSERT_EQ(next, found.size());
    }
  }
  EXPECT_GT(count, 1000);
}

/// By the check of configurations, which the first test holds to brute force.
void expect_free_up_to(const DrawnCell& cell, const RobotChecker& checker,
                       const Configuration& from, const Configuration& to, double end) {
  constexpr int samples = 1500;
  for (int i = 0; i < samples; ++i)
    ASSERT_TRUE(checker.is_free(between(from, to, end * i / samples))) << i;
  EXPECT_TRUE(cell.gaps(between(from, to, end * (1 - 1e-9)), 0).empty());
}

TEST(Checker, EdgesAreFreeUpToTheirFirstBlockAndNearlyMeetThere) {
  int free_count = 0, blocked_midway = 0;
  for (int seed = 0; seed < 60; ++seed) {
    DrawnCell cell(seed);
    const RobotChecker checker(cell.robot, cell.scene, cell.options);
    for (int i = 0; i < 12; ++i) {
      SCOPED_TRACE(testing::Message() << seed << ' ' << i);
      const Configuration from = cell.draw(), to = between(from, cell.draw(), i % 2 == 0 ? 1 : 0.2);
      const std::optional<EdgeBlock> block = checker.first_block(from, to);
      ASSERT_EQ(checker.is_free(from, to), !block);
      if (!block || block->fraction > 0)
        expect_free_up_to(cell, checker, from, to, block ? block->fraction : 1);
      free_count += block ? 0 : 1;
      if (!block) continue;
      blocked_midway += block->fraction > 0 ? 1 : 0;
      const auto near =
          cell.gaps(between(from, to, block->fraction), 1.01 * *checker.options().tolerance);
      EXPECT_EQ(std::ranges::count(near, RobotPair(*block), &DrawnCell::Gap::pair), 1);
    }
  }
  EXPECT_GT(std::min(free_count, blocked_midway), 100);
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

/// A rod of a metre that turns about z.
Robot turning_rod(const Shape& rod) {
  return Robot({.links = {{"base"}, {"rod", {{rod, moved_to({0.5, 0, 0})}}}},
                .joints = {{"turn", RobotJointType::continuous, "base", "rod"}}});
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

TEST(Checker, FineHollowLinksGetTheAnswersOfTheirMeshes) {
  Random random(3);
  // A few large faces, and thousands of small ones round a hollow.
  TriangleMesh bracket = samples::torus(0.2, 0.05, 64, 24);
  const auto first = static_cast<std::uint32_t>(bracket.vertices.size());
  const TriangleMesh plate = samples::box({0.05, 0.3, 0.5});
  for (const Vec3& vertex : plate.vertices) bracket.vertices.emplace_back(vertex + Vec3(0.2, 0, 0));
  for (const auto& [a, b, c] : plate.triangles)
    bracket.triangles.push_back({first + a, first + b, first + c});
  const Model mesh(bracket, {.solid = true});
  for (const Shape& other : {Shape(mesh), Shape(Box(0.05, 0.1, 0.2))}) {
    const Robot robot({.links = {{"base", {{mesh, random.pose(0.1)}}}, {"loose", {{other}}}},
                       .joints = {{"free", RobotJointType::floating, "base", "loose"}},
                       .disabled_pairs = std::vector<DisabledPair>()});
    const RobotChecker checker(robot, Scene());
    const Pose base(robot.links()[0].shapes[0].pose);
    for (int i = 0; i < 150; ++i) {
      const Vec3 place = random.point(0.45), turn = random.point(3);
      const Configuration values{place.x(), place.y(), place.z(), turn.x(), turn.y(), turn.z()};
      const Pose pose(robot.link_poses(values)[1]);
      const double gap = distance(mesh, base, other, pose).distance;
      ASSERT_EQ(checker.is_free(values), gap > 0);
      if (gap == 0) continue;
      const std::vector<RobotDistance> found = checker.distances(values, 0.2);
      ASSERT_EQ(found.size(), gap <= 0.2 ? 1U : 0U);
      if (found.empty()) continue;
      EXPECT_NEAR(found[0].separation.distance, gap, 1e-9);
      EXPECT_LT(closest_point(mesh, base, found[0].separation.point_a).distance, 1e-9);
      EXPECT_LT(closest_point(other, pose, found[0].separation.point_b).distance, 1e-9);
    }
  }
}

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
  int free_count = 0, blocked_midway = 0;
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
    const RobotChecker checker(cell.robot, cell.scene, cell.options);
    for (int i = 0; i < 10; ++i) {
      SCOPED_TRACE(testing::Message() << seed << ' ' << i);
      const Configuration from = cell.draw(), to = between(from, cell.draw(), i % 2 == 0 ? 1 : 0.2);
      const std::optional<EdgeBlock> block = checker.first_block(from, to);
      ASSERT_EQ(checker.is_free(from, to), !block);
      if (!block || block->fraction > 0)
        expect_free_up_to(cell, checker, from, to, block ? block->fraction : 1);
      free_count += block ? 0 : 1;
      if (!block) continue;
      blocked_midway += block->fraction > 0 ? 1 : 0;
      const auto near =
          cell.gaps(between(from, to, block->fraction), 1.01 * *checker.options().tolerance);
      EXPECT_EQ(std::ranges::count(near, RobotPair(*block), &DrawnCell::Gap::pair), 1);
    }
  }
  EXPECT_GT(std::min(free_count, blocked_midway), 30);
}

TEST(Checker, ASmallBoxOverARoughPlateGetsTheDistanceOfItsTriangles) {
  Random random(5);
  for (const double roughness : {0.0, 1e-7, 1e-3}) {
    TriangleMesh plate = samples::box({0.4, 0.4, 0.05}, 12);
    for (Vec3& vertex : plate.vertices)
      vertex.z() += roughness * std::sin(1e3 * vertex.x() * vertex.y());
    const Model mesh(plate);
    const Box box(0.03, 0.02, 0.01);
    // Either may be the one that moves.
    for (const bool is_swapped : {false, true}) {
      RobotDescription made{.links = {{"base", {{mesh}}}, {"loose", {{box}}}},
                            .joints = {{"free", RobotJointType::floating, "base", "loose"}},
                            .disabled_pairs = std::vector<DisabledPair>()};
      if (is_swapped) std::swap(made.links[0].shapes, made.links[1].shapes);
      const Robot robot(made);
      const RobotChecker checker(robot, Scene());
      for (int i = 0; i < 60; ++i) {
        const Vec3 place = random.point(0.15), turn = random.point(i % 2 * 0.1);
        const Configuration values{place.x(), place.y(), random.uniform(0.06, 0.1),
                                   turn.x(),  turn.y(),  random.uniform(0, 6)};
        const auto poses = robot.link_poses(values);
        const std::vector<RobotDistance> found = checker.distances(values, 0.2);
        ASSERT_EQ(found.size(), 1U);
        EXPECT_NEAR(found[0].separation.distance,
                    distance(made.links[0].shapes[0].shape, poses[0], made.links[1].shapes[0].shape,
                             poses[1])
                        .distance,
                    1e-10);
      }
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

TEST(Checker, ABallInsideALinkWithAHoleMeetsIt) {
  TriangleMesh open = samples::box({1, 0.2, 0.2}, 8);
  open.triangles.pop_back();
  Scene scene;
  scene.add(Sphere(0.001), moved_to({0.98, 0.09, 0.09}));
  const RobotChecker checker(turning_rod(Model(open, {.solid = true})), scene);
  EXPECT_FALSE(checker.is_free({0}));
  const std::vector<Vec3> points{{0.5, 0, 0}, {0.5, 0.11, 0}, {0.5, 0.13, 0}, {0, 0.5, 0}};
  EXPECT_EQ(checker.covers({0}, points), (std::vector{true, false, false, false}));
  EXPECT_EQ(checker.without_robot({0}, points, 0.02), (std::vector{points[2], points[3]}));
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

class ArmCell : public testing::Test {
 protected:
  ArmCell() {
    table = scene.add(Box(2, 2, 0.1), moved_to({0, 0, -0.051}), {.id = 1});
    block = scene.add(Model(samples::box(Vec3::Constant(0.04)), {.solid = true}),
                      moved_to({0.4, -0.2, 0.019}), {.id = 7, .group = 2});
  }

  const std::filesystem::path folder = source_dir() / "data" / "arm";
  const Robot arm = load_robot(folder / "arm.urdf", {.srdf = folder / "arm.srdf"});
  const Configuration pick{-0.4636, 0.9132, 1.4958, 0, 0.7326, -0.4636};
  const Configuration above{-0.4636, 0.6722, 1.4438, 0, 1.0256, -0.4636};
  RobotCheckerOptions options{.group = "arm", .posture = arm.named_pose("pick")};
  Scene scene;
  Scene::Handle table, block;
};

TEST_F(ArmCell, AnObjectIsLiftedOffItsTableButNotPushedIntoIt) {
  for (const double clearance : {0.0, 0.0005}) {
    options.clearance = clearance;
    RobotChecker checker(arm, scene, options);
    EXPECT_EQ(checker.colliding_pairs(pick).size(), 2U);  // The fingers grip it.
    checker.attach(block, "tool", pick);
    EXPECT_TRUE(checker.is_free(pick));
    EXPECT_TRUE(checker.is_free(pick, above));
    Configuration slid = pick;
    slid[0] += 0.3;
    EXPECT_TRUE(checker.is_free(pick, slid));
    const std::optional<EdgeBlock> pressed =
        checker.first_block(pick, between(pick, above, -0.005));
    ASSERT_TRUE(pressed);
    EXPECT_EQ(pressed->a.body.id, 7U);
    EXPECT_EQ(pressed->b.body.handle, table);
  }
}

TEST_F(ArmCell, AnObjectThatIsDeepInItsTableStaysBlocked) {
  scene.move(block, moved_to({0.4, -0.2, 0.01}));
  RobotChecker checker(arm, scene, options);
  checker.attach(block, "tool", pick);
  EXPECT_FALSE(checker.is_free(pick));
  checker.allow(block, table);
  EXPECT_TRUE(checker.is_free(pick));
}

TEST_F(ArmCell, AnAttachedObjectKeepsItsFiltersAndIsLeftWhereItIs) {
  RobotChecker checker(arm, scene, options);
  const RobotChecker before = checker;
  checker.attach(block, "tool", pick);
  const Pose lifted = checker.pose(block, above);
  EXPECT_NEAR(lifted.translation().z(), 0.139, 1e-4);
  const Scene::Handle speck = scene.add(Sphere(0.001), lifted, {.id = 9});
  const auto is_free_with = [&](const auto& edit) {
    Scene edited = scene;
    edit(edited);
    checker.set_scene(edited);
    return checker.is_free(above);
  };
  EXPECT_TRUE(is_free_with([&](Scene& all) { all.set_groups(speck, 1, 1); }));
  EXPECT_TRUE(is_free_with([&](Scene& all) { all.ignore_pair(speck, block); }));
  EXPECT_TRUE(is_free_with([](Scene& all) {
    all.set_pair_filter([](const auto&, const auto& b) { return b.id != 9; });
  }));
  EXPECT_TRUE(is_free_with([&](Scene& all) {
    all.set_shape(block, Compound({{Sphere(0.001), moved_to({0.01, 0, 0})}}));
  }));
  EXPECT_FALSE(is_free_with([](Scene&) {}));
  EXPECT_THAT([&] { checker.set_scene({}); },
              throws_error(ErrorCode::invalid_argument, "attached"));

  checker.detach(block, above);
  EXPECT_TRUE(checker.attached().empty());
  EXPECT_TRUE(checker.scene().pose(block).isApprox(StoredPose(lifted)));
  EXPECT_EQ(checker.scene().options(block).id, 7U);
  EXPECT_TRUE(before.is_free(above));
}

TEST_F(ArmCell, AGroupIsCheckedOnlyWhereItMovesSomething) {
  scene.move(table, moved_to({0, 0, -0.04}));
  RobotChecker checker(arm, scene, options);
  EXPECT_TRUE(checker.is_free(above));
  const Configuration whole = checker.whole_configuration(above);
  checker.set_options({});
  EXPECT_EQ(checker.first_block(whole, whole)->a.link, arm.link_index("base"));
  checker.allow("base", table);
  EXPECT_TRUE(checker.is_free(whole, whole));
  checker.allow("upper_arm", "forearm", false);
  EXPECT_FALSE(checker.is_free(whole));
}

TEST_F(ArmCell, PairsThatAreSaidNeverToTouchDoNot) {
  RobotDescription made = arm.description();
  made.links[0].shapes.push_back({Sphere(0.05), moved_to({0, 0, 0.16})});
  const std::vector<DisabledPair> pairs = find_disabled_pairs(Robot(made), {.samples = 200});
  const auto reason = [&](const std::string& a, const std::string& b) {
    const auto found =
        std::ranges::find_if(pairs, [&](const auto& p) { return p.a == a && p.b == b; });
    return found != pairs.end() ? found->reason : "";
  };
  EXPECT_EQ(reason("base", "turret"), "Adjacent");
  EXPECT_EQ(reason("base", "upper_arm"), "Always");
  EXPECT_EQ(reason("forearm", "left_finger"), "Never");
  EXPECT_EQ(reason("base", "palm"), "");

  const RobotChecker checker{Robot(made)};
  Random random(1);
  for (int i = 0; i < 20'000; ++i) {
    Configuration values;
    for (const RobotVariable& variable : arm.variables())
      values.push_back(
          random.uniform(std::max(variable.lower, -4.0), std::min(variable.upper, 4.0)));
    for (const auto& [a, b] : checker.colliding_pairs(values))
      ASSERT_NE(reason(arm.links()[*a.link].name, arm.links()[*b.link].name), "Never");
  }
}

}  // namespace
}  // namespace graze::test
