// Configurations and distances.

#include <gtest/gtest.h>

#include <numbers>

#include "robot/checker_cases.hpp"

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

}  // namespace
}  // namespace graze::test
