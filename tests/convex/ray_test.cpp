#include <gtest/gtest.h>

#include <cmath>

#include "convex/solids.hpp"

namespace graze::test {
namespace {

using detail::Convex;
using detail::Point;
using detail::to_point;
using detail::to_vec3;

/// The distance is convex along a ray, so a ternary search finds its least.
double closest_pass(const Solid& solid, const Vec3& origin, const Vec3& direction) {
  double low = 0, high = 20 / direction.norm();
  const auto at = [&](double t) { return solid.distance_to(origin + t * direction); };
  for (int step = 0; step < 60; ++step) {
    const double third = (high - low) / 3;
    at(low + third) < at(high - third) ? high -= third : low += third;
  }
  return at(low);
}

TEST(ConvexRays, HitOnASupportPlaneThatFacesThemOrTrulyMiss) {
  Random random(7);
  int hits = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const Solid solid = any_placed_solid(random);
    const Vec3 centre = solid.pose.translation(), origin = centre + 3 * random.direction();
    const Vec3 direction = random.uniform(0.1, 10) * (centre + random.point(0.6) - origin);
    const auto cast = [&](double limit) {
      return cast_ray(solid.view, solid.placement(), to_point(origin), to_point(direction), limit);
    };
    const auto hit = cast(INFINITY);
    if (!hit) {
      ASSERT_GT(closest_pass(solid, origin, direction), 1e-9) << trial;
      continue;
    }
    ++hits;
    const Vec3 point = origin + hit->parameter * direction, normal = to_vec3(hit->normal);
    ASSERT_LE(solid.distance_to(point), 1e-11) << trial;
    ASSERT_NEAR(normal.dot(point - centre), solid.height(normal), 1e-11) << trial;
    ASSERT_LT(normal.dot(direction), 0) << trial;
    ASSERT_TRUE(cast(hit->parameter)) << trial;
    ASSERT_FALSE(cast(0.999 * hit->parameter)) << trial;
  }
  EXPECT_GT(hits, 500);
}

TEST(ConvexRays, GiveRoundAnswersForRoundInput) {
  using Hit = std::pair<double, Point>;
  const auto cast = [](const auto& shape, const Point& origin, const Point& direction) {
    const auto hit = cast_ray(Convex(shape), moved_to(0, 0, 0), origin, direction, INFINITY);
    return hit ? Hit(hit->parameter, hit->normal) : Hit(-1, {});
  };
  EXPECT_EQ(cast(Sphere(1), {5, 0, 0}, {-2, 0, 0}), Hit(2, {1, 0, 0}));
  EXPECT_EQ(cast(Sphere(1), {5, 0, 0}, {2, 0, 0}).first, -1);
  EXPECT_EQ(cast(Box(2, 2, 2), {0, 1, 5}, {0, 0, -1}), Hit(4, {0, 0, 1}));
  EXPECT_EQ(cast(Box(2, 2, 0), {0, 0, -5}, {0, 0, 1}), Hit(5, {0, 0, -1}));
  EXPECT_EQ(cast(Cone(2, 2), {0, 0, 0}, {0, 3, 0}), Hit(0, {0, -1, 0}));
}

TEST(ConvexRays, HitAHalfSpaceOnlyWhenHeadingForItOrInIt) {
  const detail::PlacedHalfSpace ground(HalfSpace({0, 0, 4}, 4), moved_to(0, 0, 1));
  const auto parameter = [&](const Point& origin, const Point& direction, double limit) {
    const auto hit = cast_ray(ground, origin, direction, limit);
    return hit ? hit->parameter : -1;
  };
  EXPECT_DOUBLE_EQ(parameter({0, 0, 8}, {4, 0, -3}, INFINITY), 2);
  EXPECT_EQ(parameter({0, 0, 8}, {4, 0, -3}, 1.9), -1);
  EXPECT_EQ(parameter({0, 0, 8}, {1, 0, 0}, INFINITY), -1);
  EXPECT_EQ(parameter({0, 0, 2}, {0, 0, 1}, 0), 0);
  EXPECT_EQ(closest_point(ground, {1, 2, 9}), (Point{1, 2, 2}));
  EXPECT_EQ(closest_point(ground, {1, 2, -9}), (Point{1, 2, -9}));
}

TEST(ConvexPoints, ClosestPointAndContainsMatchEachShapesFormula) {
  Random random(8);
  for (int trial = 0; trial < 1500; ++trial) {
    const Solid solid = any_placed_solid(random);
    const Vec3 point = solid.pose * random.point(1);
    const Vec3 nearest = to_vec3(closest_point(solid.view, solid.placement(), to_point(point)));
    ASSERT_NEAR((nearest - point).norm(), solid.distance_to(point), 1e-11) << trial;
    ASSERT_LE(solid.distance_to(nearest), 1e-11) << trial;
    ASSERT_EQ(contains(solid.view, solid.placement(), to_point(point)),
              solid.distance_to(point) < 1e-12)
        << trial;
  }
}

}  // namespace
}  // namespace graze::test
