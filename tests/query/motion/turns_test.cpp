// Motions of many turns, and round shapes that spin nearly about their own axis.

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "graze/distance.hpp"
#include "graze/motion.hpp"
#include "query/motion/motion.hpp"
#include "query/motion/turns.hpp"
#include "samples.hpp"
#include "support/meshes.hpp"

namespace graze::test {
namespace {

/// The first hit of the same motions in parts of a quarter radian, which skip no turns.
std::optional<double> time_in_parts(ShapeRef a, const Motion& first, ShapeRef b,
                                    const Motion& second, int parts) {
  const auto part_of = [&](const Motion& whole, int i) {
    return Motion::from_velocities(whole.at(1.0 * i / parts), whole.linear_velocity() / parts,
                                   whole.angular_velocity() / parts, whole.pivot());
  };
  for (int i = 0; i < parts; ++i) {
    if (const auto hit = time_of_impact(a, part_of(first, i), b, part_of(second, i), {0, 1e-9}))
      return (i + hit->time) / parts;
  }
  return std::nullopt;
}

TEST(ManyTurns, HitWhenTheirPartsDo) {
  const std::vector<Shape> spinners{Cone(1, 1e-3), Cylinder(0.5, 1), Ellipsoid(0.3, 1, 1),
                                    Capsule(0.2, 1), Model(samples::box({1, 1, 0.2}))};
  const std::vector<Shape> others{Ellipsoid(1, 0.5, 1e-3), HalfSpace({0, 0, 1}, 0),
                                  Model(samples::sphere(0.7, 3)), Cone(0.8, 0.5)};
  Random random(31);
  int hits = 0;
  for (int i = 0; i < 120; ++i) {
    SCOPED_TRACE(i);
    const Shape &a = spinners[i % 5], &b = others[i % 4];
    Pose start = random.pose(0), other = random.pose(0);
    if (i % 7 == 0) start = barely_a_rotation(start, random);
    const Vec3 away = -other.linear().col(2);
    other.translation() = 3 * away;
    const Separation apart = distance(a, start, b, other);
    const double wobble = i % 3 == 0 ? 1 : std::pow(10, random.uniform(-4, -1));
    other.translation() -= (apart.distance - 2 * wobble) * apart.normal;
    const Vec3 axis = start.linear().col(i % 5 == 2 ? 0 : 2) + wobble * random.point(0.5);
    const Vec3 drift = wobble * (random.uniform(0, 4) * apart.normal + random.point(0.5));
    const Motion first =
        Motion::from_velocities(start, i % 11 == 0 ? Vec3::Zero() : drift, 150 * axis.normalized(),
                                wobble * random.point(0.3));
    const Vec3 other_spin =
        i % 8 == 3 ? 90 * (wobble * random.point(0.1) - away) : Vec3(Vec3::Zero());
    const Motion second = Motion::from_velocities(other, Vec3::Zero(), other_spin);

    const auto hit = time_of_impact(a, first, b, second, {0, 1e-9});
    const std::optional<double> expected = time_in_parts(a, first, b, second, 600);
    ASSERT_EQ(hit.has_value(), expected.has_value());
    ASSERT_EQ(stays_clear(a, first, b, second), !hit);
    if (!hit) continue;
    ++hits;
    ASSERT_NEAR(hit->time, *expected, 1e-6);
    // Whole shapes at rest, which rely on no bound on a motion.
    for (int k = 1; k < 300 && hit->time > 0; ++k) {
      const double time = hit->time * (1 - k * k / 9e4);
      ASSERT_GT(distance(a, first.at(time), b, second.at(time)).distance, 0);
    }
  }
  EXPECT_GT(hits, 50);
}

TEST(ManyTurns, OfTwoShapesHitWhenTheirPartsDo) {
  Random random(32);
  int hits = 0;
  for (int i = 0; i < 24; ++i) {
    SCOPED_TRACE(i);
    // Two bars whose rates are in a simple ratio, or a bar and a cone that wobbles.
    const bool is_round = i % 2 == 0;
    const Shape a = i % 3 == 0 ? Shape(Model(samples::box({2, 0.1, 0.1}))) : Box(2, 0.1, 0.1);
    const Shape b = is_round ? Shape(Cone(1, 0.5)) : Box(2, 0.1, 0.1);
    const Vec3 axis = is_round ? Vec3(Vec3::UnitZ() + random.point(2e-3)) : random.direction();
    const Motion first = Motion::from_velocities(origin, Vec3::Zero(), {0, 0, 300});
    Pose start = random.pose(0);
    start.translation() = Vec3(2.1, 0, 0);
    const double rate = is_round ? 211.3 : 100.0 * (1 + i % 5);
    const Motion second = Motion::from_velocities(start, {-random.uniform(0.6, 1.6), 0, 0},
                                                  rate * (start.linear() * axis).normalized());
    EXPECT_LT(detail::recurrence_of(
                  {detail::Convex(Box(2, 0.1, 0.1)), detail::trajectory_of(first)},
                  {is_round ? detail::Convex(Cone(1, 0.5)) : detail::Convex(Box(2, 0.1, 0.1)),
                   detail::trajectory_of(second)},
                  1)
                  .period,
              0.07);
    const auto hit = time_of_impact(a, first, b, second, {0, 1e-9});
    const std::optional<double> expected = time_in_parts(a, first, b, second, 1200);
    ASSERT_EQ(hit.has_value(), expected.has_value());
    if (!hit) continue;
    ++hits;
    ASSERT_NEAR(hit->time, *expected, 1e-6);
  }
  EXPECT_GT(hits, 8);
}

TEST(ManyTurns, CostAFewTurnsOfAConeThatTumblesCloseBy) {
  using namespace detail;
  for (const Vec3& axis : {Vec3(1e-7, 0, 1), Vec3(1, 0, 0)}) {
    for (const double closing : {0.0, 2e-5}) {
      const Motion spin =
          Motion::from_velocities(origin, {closing, 0, 0}, 9999 * axis.normalized());
      const MovingPiece a(Convex(Cone(1, 1e-4)), trajectory_of(spin));
      const MovingPiece b(Convex(Ellipsoid(1e-3, 1, 1)), trajectory_of(moved_to({1.00101, 0, 0})));
      std::size_t steps = 0;
      const auto search = [&](const MeshHitRequest& part) -> FirstHit {
        const Approach approach = advance(a, b, part.span, part.tolerance);
        steps += approach.steps;
        if (!approach.hits) return {};
        return {TimedContact{approach.time, {}}};
      };
      const FirstHit hit =
          first_over_turns(recurrence_of(a, b, closing), {{0, 1}, {0, 1e-11, 1e-8}, false}, search);
      EXPECT_NEAR(hit.contact ? hit.contact->time : 0, closing > 0 ? 0.5 : 0, 1e-2);
      EXPECT_LT(steps, 3000);
    }
  }
}

}  // namespace
}  // namespace graze::test
