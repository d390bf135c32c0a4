#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "convex/solids.hpp"
#include "support/allocations.hpp"

namespace graze::test {
namespace {

using detail::Convex;
using detail::ConvexSeparation;
using detail::PlacedHalfSpace;
using detail::Placement;
using detail::Point;
using detail::to_vec3;

double signed_gap(const Convex& a, const Convex& b, const Placement& at_b) {
  return signed_distance(a, moved_to(0, 0, 0), b, at_b).distance;
}

TEST(ConvexQueries, GiveKnownDepthsForSharedCentresAndAxes) {
  const Placement centred = moved_to(0, 0, 0);
  const Convex rod(Cylinder(1, 10)), ball(Ellipsoid(1, 1, 1)), cone(Cone(3, 4));
  EXPECT_EQ(signed_gap(Convex(Sphere(20)), Convex(Sphere(10)), centred), -30);
  EXPECT_NEAR(signed_gap(rod, rod, centred), -2, 1e-10);
  EXPECT_NEAR(signed_gap(rod, rod, moved_to(3e-5, 4e-5, 1)), -2 + 5e-5, 1e-10);
  EXPECT_NEAR(signed_gap(ball, ball, centred), -2, 1e-10);
  EXPECT_NEAR(signed_gap(ball, Convex(Ellipsoid(2, 1.9999, 2)), centred), -2.9999, 1e-10);
  EXPECT_NEAR(signed_gap(Convex(Sphere(1)), Convex(Ellipsoid(3, 2, 5)), centred), -3, 1e-14);
  EXPECT_NEAR(signed_gap(cone, ball, centred), -2.2, 1e-10);
  EXPECT_NEAR(signed_gap(Convex(Capsule(1, 4)), Convex(Capsule(2, 4)), centred), -3, 1e-14);
}

// The axis is a peak of the overlap. The way out is across the cone's side, all round it.
TEST(ConvexQueries, LeaveAShallowConeAcrossItsSide) {
  for (const double length : {0.3, 0.16, 0.05, 0.01}) {
    const double height = 0.4 * length;
    const double below_apex = length / 2 - (height - 0.01 * length);
    const double expected = 0.4 + below_apex / std::hypot(1, length);
    EXPECT_NEAR(signed_gap(Convex(Cone(1, length)), Convex(Capsule(0.4, 0.02 * length)),
                           moved_to(0, 0, height)),
                -expected, 1e-6)
        << length;
  }
  // A narrow flat end makes the axis a local optimum, but not the best.
  EXPECT_NEAR(signed_gap(Convex(Cone(1, 0.06)), Convex(Cylinder(7e-4, 7e-4)), moved_to(0, 0, 0)),
              -(0.03035 + 0.06 * 7e-4) / std::hypot(1, 0.06), 1e-6);
  // Here the apex ties with the base, which is a true local optimum.
  EXPECT_NEAR(signed_gap(Convex(Cone(1, 0.076)), Convex(Cylinder(0, 0.012)), moved_to(0, 0, 0)),
              -0.044 / std::hypot(1, 0.076), 1e-6);
}

TEST(ConvexQueries, PutTheWitnessesOfCrossedBladesOnThem) {
  Random random(14);
  for (int trial = 0; trial < 2000; ++trial) {
    Solid a(SolidKind::box, {1e-8, 1, 1e-14}, random), b = a;
    a.pose = random.pose(1);
    b.pose = a.pose * Eigen::AngleAxisd(std::numbers::pi / 2, Vec3::UnitY()) *
             Eigen::AngleAxisd(1e-9, random.direction());
    const ConvexSeparation found = signed_distance(a.view, a.placement(), b.view, b.placement());
    ASSERT_LE(a.distance_to(to_vec3(found.point_a)) + b.distance_to(to_vec3(found.point_b)), 1e-10)
        << trial;
  }
}

TEST(ConvexQueries, CountExactTouchingAsMeeting) {
  const std::array shapes{Convex(Sphere(1)),    Convex(Capsule(0.5, 1)),
                          Convex(Box(1, 3, 2)), Convex(Cylinder(2, 2)),
                          Convex(Cone(2, 2)),   Convex(Ellipsoid(2, 3, 1))};
  for (const Convex& a : shapes) {
    for (const Convex& b : shapes) {
      EXPECT_TRUE(intersects(a, moved_to(0, 0, 0), b, moved_to(0, 0, 2)));
      EXPECT_FALSE(intersects(a, moved_to(0, 0, 0), b, moved_to(0, 0, 2 + 1e-9)));
      EXPECT_NEAR(signed_gap(a, b, moved_to(0, 0, 2)), 0, 1e-10);
    }
  }
}

TEST(ConvexQueries, ScaleByPowersOfTwoWithoutChangingABit) {
  for (int seed = 0; seed < 400; ++seed) {
    const auto answer = [seed](double scale) {
      Random random(seed);
      Solid a = random_solid(static_cast<SolidKind>(seed % solid_kinds), scale, random);
      Solid b =
          random_solid(static_cast<SolidKind>(seed / solid_kinds % solid_kinds), scale, random);
      a.pose = random.pose(scale);
      b.pose = random.pose(scale);
      const ConvexSeparation found = signed_distance(a.view, a.placement(), b.view, b.placement());
      return std::pair(found.distance / scale, found.normal);
    };
    for (const double scale : {0x1p-120, 0x1p-20, 0x1p20, 0x1p190})
      ASSERT_EQ(answer(scale), answer(1)) << seed;
  }
}

TEST(ConvexQueries, KeepTheirPromisesWhenStoppingEarly) {
  Random random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    const Solid a = any_placed_solid(random), b = any_placed_solid(random);
    const Placement at_a = a.placement(), at_b = b.placement();
    const double full = distance(a.view, at_a, b.view, at_b).distance;
    const double limit = random.uniform(0, 1);
    ASSERT_EQ(within_distance(a.view, at_a, b.view, at_b, limit), full <= limit) << trial;
    const double cut = distance(a.view, at_a, b.view, at_b, {.cutoff = limit}).distance;
    ASSERT_TRUE(full <= limit ? cut == full : cut >= full - 1e-9) << trial;
    const ConvexSeparation rough = distance(a.view, at_a, b.view, at_b, {.allowed_error = limit});
    ASSERT_NEAR(rough.distance, full + limit / 2, limit / 2 + 1e-9) << trial;
    ASSERT_EQ(rough.distance == 0, full == 0) << trial;
    ASSERT_LE(a.distance_to(to_vec3(rough.point_a)) + b.distance_to(to_vec3(rough.point_b)), 1e-9)
        << trial;
  }
}

TEST(ConvexQueries, AcceptAnyWarmStart) {
  Random random(3);
  detail::WarmStart warm{{NAN, INFINITY, 0}};
  for (int trial = 0; trial < 1000; ++trial) {
    const Solid a = any_placed_solid(random), b = any_placed_solid(random);
    const double cold = signed_distance(a.view, a.placement(), b.view, b.placement()).distance;
    for (int repeat = 0; repeat < 2; ++repeat) {
      const double found =
          signed_distance(a.view, a.placement(), b.view, b.placement(), &warm).distance;
      ASSERT_NEAR(found, cold, cold > 0 ? 1e-9 : 1e-6) << trial;
    }
  }
}

TEST(ConvexQueries, AllocateNothing) {
  Random random(4);
  for (int trial = 0; trial < 1000; ++trial) {
    const Solid a = any_placed_solid(random), b = any_placed_solid(random);
    const Placement at_a = a.placement(), at_b = b.placement();
    const std::size_t before = allocation_count();
    distance(a.view, at_a, b.view, at_b);
    if (a.kind != SolidKind::custom && b.kind != SolidKind::custom)
      signed_distance(a.view, at_a, b.view, at_b);
    ASSERT_EQ(allocation_count(), before) << trial;
  }
}

TEST(HalfSpaceQueries, MatchEachShapesSupportFunction) {
  Random random(5);
  for (int trial = 0; trial < 1000; ++trial) {
    const Solid solid = any_placed_solid(random);
    const Vec3 local_normal = random.direction();
    const double offset = random.uniform(-1, 1), scale = std::pow(10, random.uniform(-200, 50));
    const Pose pose = random.pose(1);
    const PlacedHalfSpace ground(HalfSpace(scale * local_normal, scale * offset),
                                 detail::checked_placement(pose, "the pose"));
    const Vec3 up = pose.linear() * local_normal;
    const double expected =
        up.dot(solid.pose.translation() - pose.translation()) - offset - solid.height(-up);

    const ConvexSeparation found = signed_distance(solid.view, solid.placement(), ground);
    ASSERT_NEAR(found.distance, expected, 1e-12) << trial;
    ASSERT_LE((to_vec3(found.normal) + up).norm(), 1e-14);
    ASSERT_LE(solid.distance_to(to_vec3(found.point_a)), 1e-12);
    ASSERT_NEAR(ground.height(found.point_b), 0, 1e-14);
    ASSERT_EQ(intersects(solid.view, solid.placement(), ground), expected <= 0);
    const ConvexSeparation plain = distance(solid.view, solid.placement(), ground);
    ASSERT_EQ(plain.distance, std::max(found.distance, 0.0));
    ASSERT_LE(ground.height(plain.point_b), 1e-14);
  }
}

TEST(HalfSpaceQueries, GiveOpposedHalfSpacesAGapOrADepth) {
  const PlacedHalfSpace floor(HalfSpace({0, 0, 2}, 2), moved_to(5, 0, 0));
  for (const double height : {-2.0, 1.0, 4.0}) {
    const PlacedHalfSpace ceiling(HalfSpace({0, 0, -1}, 0), moved_to(0, 7, height));
    const ConvexSeparation found = signed_distance(floor, ceiling);
    EXPECT_EQ(found.distance, height - 1);
    EXPECT_EQ(found.normal, (Point{0, 0, 1}));
    EXPECT_EQ(found.point_b[2], height);
    EXPECT_EQ(intersects(ceiling, floor), height <= 1);
    EXPECT_EQ(distance(floor, ceiling).distance, std::max(height - 1, 0.0));
  }
}

TEST(HalfSpaceQueries, GiveCrossingHalfSpacesACommonPointAndNoFiniteDepth) {
  Random random(6);
  for (int trial = 0; trial < 200; ++trial) {
    const Vec3 normal = random.direction();
    const PlacedHalfSpace a(HalfSpace(normal, random.uniform(-1, 1)), moved_to(0, 0, 0));
    const PlacedHalfSpace b(
        HalfSpace(trial % 4 == 0 ? normal : random.direction(), random.uniform(-1, 1)),
        moved_to(1, 2, 3));
    ASSERT_EQ(signed_distance(a, b).distance, -INFINITY);
    const ConvexSeparation plain = distance(a, b);
    ASSERT_EQ(plain.distance, 0);
    ASSERT_LE(std::max(a.height(plain.point_a), b.height(plain.point_b)), 1e-12);
  }
}

}  // namespace
}  // namespace graze::test
