// A cache between two models, which keeps the front of their search.

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "support/mesh_pairs.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

/// Turns about `pivot`, and slides by as much as a point at `size` from it moves.
Pose drift(Random& random, const Vec3& pivot, double size, double angle) {
  return Eigen::Translation3d(pivot + size * angle * random.direction()) *
         Eigen::AngleAxisd(angle, random.direction()) * Eigen::Translation3d(-pivot);
}

/// Its triangles are spread along x, to 1 on either side.
TriangleMesh rod() { return samples::box({2, 0.02, 0.02}, 6); }

Pose turned_by(double angle) { return Pose(Eigen::AngleAxisd(angle, Vec3::UnitZ())); }

TEST(PathCache, AnswersAsNoCacheDoesAtAnyStep) {
  Random random(5);
  int round = 0, apart = 0, with_front = 0;
  for (const PosedMeshes& posed : posed_meshes(11, 48, 1.6)) {
    SCOPED_TRACE(posed.name);
    const Model a(posed.a, with_boxes(round % 5 == 4 ? BoxType::aabb : BoxType::obb));
    const Model b(posed.b, with_boxes(round % 10 >= 8 ? BoxType::aabb : BoxType::obb));
    const double size = (summarize(posed.b).max - summarize(posed.b).min).norm();
    const double tolerance = 1e-9 * size + 1e-14 * (posed.pose_a.translation().norm() +
                                                    posed.pose_b.translation().norm());
    const double angle = std::pow(10.0, -1.0 - 0.5 * (round++ % 7));
    Pose pose_a = posed.pose_a, pose_b = posed.pose_b, step = origin;
    QueryCache exact, yes_or_no, mixed;
    double limit = 0;
    for (int i = 0; i < 60; ++i) {
      if (i % 20 == 0) step = drift(random, Vec3::Zero(), size, angle);
      pose_b = pose_b * step;
      if (i % 25 == 24) {
        const Pose together = drift(random, pose_b.translation(), size, 1);
        pose_a = together * pose_a;
        pose_b = together * pose_b;
      }
      const double gap = distance(a, pose_a, b, pose_b).distance;
      apart += gap > 0 ? 1 : 0;
      const double cached = distance(a, pose_a, b, pose_b, exact).distance;
      ASSERT_NEAR(cached, gap, tolerance) << i;
      ASSERT_EQ(cached == 0, gap == 0) << i;

      // The path crosses this limit, if it closes in.
      if (i % 30 == 0) limit = std::max(gap - 3 * angle * size, 0.0);
      if (limit == 0 || std::abs(gap - limit) > tolerance) {
        ASSERT_EQ(within_distance(a, pose_a, b, pose_b, limit, yes_or_no), gap <= limit) << i;
      }

      const DistanceOptions rough{2 * gap + tolerance, i % 2 * gap / 8};
      const double found = distance(a, pose_a, b, pose_b, mixed, rough).distance;
      ASSERT_GE(found, gap - tolerance) << i;
      ASSERT_LE(found, gap + rough.allowed_error + tolerance) << i;
      ASSERT_TRUE(within_distance(a, pose_a, b, pose_b, gap + tolerance, mixed)) << i;
      ASSERT_EQ(within_distance(a, pose_a, b, pose_b, gap * 0.99, mixed), gap == 0) << i;
    }
    with_front += exact.bytes() > 1024 ? 1 : 0;
  }
  EXPECT_GT(apart, 1000);
  EXPECT_GT(with_front, 10);
}

// A rod's tip moves as fast as the bound on the motion allows, so any less would miss it.
TEST(PathCache, SeesTheFastestPointArrive) {
  const Model blade(rod()), wall(samples::box({3, 0.1, 3}, 8));
  const Pose beside = moved_to({0, 0.3, 0});
  const auto check = [&](const auto& pose_at) {
    on_each_vector_target([&] {
      QueryCache forwards, backwards;
      int within = 0;
      for (int i = 0; i < 260; ++i) {
        const Pose pose = pose_at(0.001 * i);
        const bool expected = distance(blade, pose, wall, beside).distance <= 0.0205;
        ASSERT_EQ(within_distance(blade, pose, wall, beside, 0.0205, forwards), expected) << i;
        ASSERT_EQ(within_distance(wall, beside, blade, pose, 0.0205, backwards), expected) << i;
        within += expected ? 1 : 0;
      }
      EXPECT_GT(within, 20);
      EXPECT_LT(within, 60);
    });
  };
  check(turned_by);
  check([](double way) { return moved_to({0, way, 0}); });
}

TEST(PathCache, FollowsTheNearestPointToTheOtherEnd) {
  const Model blade(rod()), wall(samples::box({3, 0.1, 3}, 8));
  for (const double range : {0.3, 3e3}) {
    const Pose beside = moved_to({0, range, 0});
    QueryCache cache;
    for (int i = -40; i < 40; ++i) {
      const double angle = 0.001 * i + 0.0003;
      const double expected = range - 0.05 - std::abs(std::sin(angle)) - 0.01 * std::cos(angle);
      ASSERT_NEAR(distance(blade, turned_by(angle), wall, beside, cache).distance, expected, 1e-9);
    }
  }
}

TEST(PathCache, KnowsARefittedModelAndAnyOther) {
  const TriangleMesh mesh = samples::sphere(1, 8);
  const Model still(samples::knot());
  const Pose there = moved_to({0, 0, 1.6});
  Model ball(mesh);
  QueryCache cache;
  const auto settle = [&](const Model& model) {
    for (int i = 0; i < 4; ++i) {
      ASSERT_EQ(distance(still, origin, model, there, cache).distance,
                distance(still, origin, model, there).distance);
    }
  };
  Random random(2);
  for (int round = 0; round < 20; ++round) {
    settle(ball);
    // The same bounds, in the same memory, with one vertex moved down.
    std::vector<Vec3> vertices = mesh.vertices;
    Vec3& moved = vertices[random.integer(0, static_cast<int>(vertices.size()) - 1)];
    if (moved.cwiseAbs().maxCoeff() < 0.99) moved.z() = -1;
    ball.refit(vertices);
    settle(ball);
    if (round % 4 == 0) settle(Model(transformed(samples::torus(0.8, 0.2), 1 + 0.01 * round)));
    if (round % 4 == 1) distance(ball, there, still, origin, cache);
    if (round % 4 == 2) cache = QueryCache(cache);
  }
}

TEST(PathCache, TakesUpASmoothPathAfterManyJumps) {
  const Model knot(samples::knot());
  Random random(4);
  QueryCache cache;
  std::size_t without_front = 0;
  for (int i = 0; i < 140; ++i) {
    const Pose pose = i < 100 ? random.pose(2) : moved_to({0.001 * i, 0.2, 1.2});
    ASSERT_EQ(distance(knot, origin, knot, pose, cache).distance,
              distance(knot, origin, knot, pose).distance);
    if (i == 0) without_front = cache.bytes();
    if (i < 100) {
      ASSERT_EQ(cache.bytes(), without_front);
    }
  }
  EXPECT_GT(cache.bytes(), without_front);
}

TEST(PathCache, KeepsTheInsideOfASolid) {
  const Model room = solid_of(samples::box({2, 2, 2}, 3)), speck(samples::sphere(0.1, 3));
  for (const double step : {0.002, 0.009, 0.5}) {
    QueryCache cache;
    for (int i = 0; i * step < 3; ++i) {
      const double x = i * step - 1.5001;
      ASSERT_NEAR(distance(room, origin, speck, moved_to({x, 0.1, 0.2}), cache).distance,
                  std::max(std::abs(x) - 1.1, 0.0), 1e-9);
    }
  }
}

TEST(PathCache, StaysWithinItsBoundOnMemory) {
  const Model outer(samples::sphere(1.01, 48)), inner(samples::sphere(1, 48));
  QueryCache cache;
  for (int i = 0; i < 3; ++i) {
    const Pose pose = turned_by(0.3 + 1e-5 * i);
    EXPECT_EQ(distance(outer, origin, inner, pose, cache).distance,
              distance(outer, origin, inner, pose).distance);
  }
  EXPECT_GT(cache.bytes(), 400 << 10);
  EXPECT_LE(cache.bytes(), 513 << 10);
}

}  // namespace
}  // namespace graze::test
