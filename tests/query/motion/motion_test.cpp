#include "graze/motion.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "samples.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {
namespace {

constexpr double pi = std::numbers::pi;
const Vec3 up = Vec3::UnitZ();
const Vec3 still = Vec3::Zero();

Motion sliding(const Vec3& from, const Vec3& to) { return {moved_to(from), moved_to(to)}; }

Motion spinning(const Vec3& position, const Vec3& angular, const Vec3& linear = still) {
  return Motion::from_velocities(moved_to(position), linear, angular);
}

/// The same surface with no tree, and no floats.
Compound loose_triangles(const TriangleMesh& mesh) {
  std::vector<Compound::Part> parts;
  parts.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles)
    parts.push_back({ConvexHull({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]})});
  return Compound(parts);
}

std::vector<Shape> cubes(double size) {
  const Vec3 sizes = Vec3::Constant(size);
  return {Box(sizes), ConvexHull(samples::box(sizes).vertices), Model(samples::box(sizes)),
          solid_of(samples::box(sizes, 6))};
}

/// Each reaches at most `unit` times 1.5 from its origin, but for the last.
std::vector<Shape> every_kind(double unit) {
  const Model ring(samples::torus(0.7 * unit, 0.1 * unit, 16, 6));
  const Capsule rod(0.01 * unit, 2 * unit);
  return {Sphere(0.4 * unit),
          Box(unit, 0.01 * unit, 1.5 * unit),
          rod,
          Cylinder(0.5 * unit, 0.2 * unit),
          Cone(0.4 * unit, unit),
          Ellipsoid(0.2 * unit, 0.5 * unit, 0.9 * unit),
          ConvexHull(samples::sphere(0.5 * unit, 2).vertices),
          SupportShape([unit](const Vec3& d) -> Vec3 { return unit * (0.3 * d + 0.5 * up); }),
          ring,
          Model(transformed(samples::knot(0.8, 40, 5), unit), with_boxes(BoxType::aabb)),
          solid_of(samples::box(unit * Vec3(1.6, 1.2, 0.02))),
          Compound({{ring, moved_to(0.3 * unit * up)}, {Compound({{rod}})}}),
          HalfSpace({0, 0, 3}, -3 * unit)};
}

/// From outside the middle to somewhere near it, in one of four styles.
Motion any_motion(Random& random, double unit = 1, const Vec3& middle = still) {
  Pose start = random.pose(0);
  start.translation() = middle + unit * random.uniform(1, 2.5) * random.direction();
  Pose end = random.pose(0);
  end.translation() = middle + unit * random.point(0.8);
  const Vec3 travel = end.translation() - start.translation();
  const Vec3 spin = random.uniform(0, 20) * random.direction();
  const Vec3 pivot = unit * random.point(0.5);
  switch (random.integer(0, 3)) {
    case 0:
      return Motion::from_velocities(start, travel, still);
    case 1:
      return {barely_a_rotation(start, random), end, pivot};
    case 2:
      return Motion::from_velocities(start, travel, spin, pivot);
    default:
      return {start, end};
  }
}

TEST(Motion, GoesFromStartToEndByTheShorterArc) {
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Pose start = random.pose(5);
    const Pose end = random.pose(5);
    const Motion motion(start, end);
    const double time = random.uniform(0, 1);
    const Pose between(
        Eigen::Translation3d((1 - time) * start.translation() + time * end.translation()) *
        Eigen::Quaterniond(start.linear()).slerp(time, Eigen::Quaterniond(end.linear())));
    EXPECT_EQ(motion.at(0).matrix(), start.matrix());
    EXPECT_TRUE(motion.at(time).isApprox(between, 1e-13));

    const Vec3 pivot = random.point(3);
    const Motion pivoted(start, end, pivot);
    EXPECT_TRUE(pivoted.at(1).isApprox(end, 1e-13));
    EXPECT_LT((pivoted.at(0.5) * pivot - (start * pivot + end * pivot) / 2).norm(), 1e-13);

    const Pose half_turned = start * Eigen::AngleAxisd(pi, random.direction());
    EXPECT_TRUE(Motion(start, half_turned).at(1).isApprox(half_turned, 1e-13));
    const Pose rough = barely_a_rotation(start, random);
    EXPECT_EQ(Motion(rough, rough).at(time).matrix(), rough.matrix());
  }
}

TEST(Motion, RefusesBadInput) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const auto bad_argument = [](const char* text) {
    return throws_error(ErrorCode::invalid_argument, text);
  };
  const Sphere ball(1);
  EXPECT_THAT(
      [&] {
        return Motion(origin, moved_to({nan, 0, 0}));
      },
      throws_error(ErrorCode::invalid_pose, "end pose"));
  EXPECT_THAT([&] { return spinning(still, {0, nan, 0}); }, bad_argument("angular velocity"));
  EXPECT_THAT([&] { return spinning(still, {9e3, 9e3, 0}); }, bad_argument("beyond 10000"));
  EXPECT_THAT([&] { return spinning(still, up, {nan, 0, 0}); }, bad_argument("linear velocity"));
  EXPECT_THAT([&] { return Motion(origin, origin, {nan, 0, 0}); }, bad_argument("pivot"));
  EXPECT_THAT([&] { return Motion(origin).at(nan); }, bad_argument("time"));
  EXPECT_THAT([&] { return stays_clear(ball, origin, ball, origin, -1); },
              bad_argument("clearance is negative"));
  const ImpactOptions bad_gap{0, nan};
  EXPECT_THAT([&] { return time_of_impact(ball, origin, ball, origin, bad_gap); },
              bad_argument("gap is not finite"));
}

/// Returns whether they hit after the start.
bool check_by_sampling(const Shape& a, const Motion& motion_a, const Shape& b,
                       const Motion& motion_b, double clearance) {
  const auto near_at = [&](double time) {
    return within_distance(a, motion_a.at(time), b, motion_b.at(time), clearance);
  };
  const bool is_clear = stays_clear(a, motion_a, b, motion_b, clearance);
  if (near_at(0)) {
    EXPECT_FALSE(is_clear);
    return false;
  }
  const std::optional<Impact> impact = time_of_impact(a, motion_a, b, motion_b, {clearance});
  EXPECT_EQ(is_clear, !impact);
  const double end = impact ? impact->time - 1e-9 : 1;
  for (int i = 1; i <= 300 && end > 0; ++i) {
    if (!near_at(end * i / 300)) continue;
    ADD_FAILURE() << "missed a contact at " << end * i / 300;
    break;
  }
  if (!impact || impact->time == 0) return false;

  const Pose pose_a = motion_a.at(impact->time);
  const Pose pose_b = motion_b.at(impact->time);
  EXPECT_NEAR(distance(a, pose_a, b, pose_b).distance, clearance, 1e-6);
  EXPECT_NEAR(impact->distance, clearance, 1e-6);
  EXPECT_NEAR(distance(a, pose_a, Sphere(0), moved_to(impact->point)).distance, clearance / 2,
              1e-6);
  EXPECT_NEAR(distance(b, pose_b, Sphere(0), moved_to(impact->point)).distance, clearance / 2,
              1e-6);
  const Pose parted = moved_to(1e-7 * impact->normal) * pose_b;
  EXPECT_GT(distance(a, pose_a, b, parted).distance, impact->distance + 0.9e-7);
  return true;
}

TEST(TimeOfImpact, AgreesWithDenseSamplingOnEveryPair) {
  Random random(2);
  const std::vector<Shape> shapes = every_kind(1);
  int hits = 0;
  for (std::size_t pair = 0; pair < shapes.size() * shapes.size(); ++pair) {
    for (int i = 0; i < 12; ++i) {
      SCOPED_TRACE(testing::Message() << "pair " << pair << ", motion " << i);
      const Motion motion_a = any_motion(random);
      const Motion motion_b = i % 3 == 0 ? Motion(random.pose(0.3)) : any_motion(random);
      hits += check_by_sampling(shapes[pair / shapes.size()], motion_a,
                                shapes[pair % shapes.size()], motion_b, i % 4 == 0 ? 0.1 : 0);
    }
  }
  EXPECT_GT(hits, 800);
}

TEST(TimeOfImpact, TreesLoseNoTriangleOnAnyInstructionSet) {
  Random random(3);
  const std::vector<TriangleMesh> meshes{
      samples::torus(0.8, 0.2, 8, 4), samples::box({3, 2, 0.1}), samples::sphere(0.2, 3),
      transformed(soup_of(degenerate_triangles(random, 30, 1, 0)), 0.3)};
  const Cone cone(0.6, 1);
  for (int i = 0; i < 160; ++i) {
    const TriangleMesh& mesh_a = meshes[i % 4];
    const TriangleMesh& mesh_b = meshes[i / 4 % 4];
    const Shape a = i % 5 == 0 ? Shape(cone) : Shape(Model(mesh_a));
    const Shape loose_a = i % 5 == 0 ? Shape(cone) : Shape(loose_triangles(mesh_a));
    const Model b(mesh_b);
    const Motion motion_a = any_motion(random);
    const Motion motion_b = any_motion(random);
    const ImpactOptions options{i % 3 == 0 ? 0.05 : 0};
    if (!stays_clear(a, motion_a.start(), b, motion_b.start(), options.clearance)) continue;
    const auto time_of = [&](ShapeRef first, ShapeRef second) {
      return time_of_impact(first, motion_a, second, motion_b, options).value_or(Impact{2}).time;
    };
    const double time = time_of(a, b);
    EXPECT_NEAR(time, time_of(loose_a, loose_triangles(mesh_b)), 1e-8) << i;
    on_each_vector_target([&] { EXPECT_EQ(time_of(a, b), time); });
  }
}

TEST(TimeOfImpact, KeepsItsAnswerAtAnyScaleAndPlace) {
  const auto times_in = [](double unit, const Vec3& middle) {
    Random random(4);
    const std::vector<Shape> shapes = every_kind(unit);
    std::vector<double> times;
    for (const Shape& a : shapes) {
      for (const Shape& b : shapes) {
        const Motion motion_a = any_motion(random, unit, middle);
        const Motion motion_b = any_motion(random, unit, middle);
        if (intersects(a, motion_a.at(0), b, motion_b.at(0))) continue;
        times.push_back(time_of_impact(a, motion_a, b, motion_b).value_or(Impact{2}).time);
      }
    }
    return times;
  };
  const std::vector<double> times = times_in(1, still);
  for (const double unit : {0x1p-20, 0x1p20, 0x1p-100, 0x1p100})
    EXPECT_THAT(times_in(unit, still), testing::Pointwise(testing::DoubleNear(1e-9), times));
  EXPECT_THAT(times_in(1, {1e6, -2e6, 3e6}), testing::Pointwise(testing::DoubleNear(1e-6), times));
}

void expect_hit(const std::optional<Impact>& impact, double time, const Vec3& normal) {
  ASSERT_TRUE(impact);
  EXPECT_LE(impact->time, time + 1e-15);
  EXPECT_GE(impact->time, time - 1e-7);
  EXPECT_LT((impact->normal - normal).norm(), 1e-3);
}

TEST(TimeOfImpact, TimesAHeadOnHitHoweverLongThePath) {
  std::vector<Shape> shapes = cubes(2);
  shapes.insert(shapes.end(), {Sphere(1), Cylinder(0.5, 2), Cone(1, 2), Ellipsoid(2, 3, 1)});
  for (const Shape& a : shapes) {
    for (const Shape& b : shapes) {
      for (const double path : {0x1p-20, 1.0, 0x1p30}) {
        SCOPED_TRACE(testing::Message()
                     << int(a.type()) << " and " << int(b.type()) << ", " << path);
        const Motion falling = sliding((2 + path / 4) * up, (2 - 3 * path / 4) * up);
        expect_hit(time_of_impact(a, origin, b, falling), 0.25, up);
      }
    }
  }
}

TEST(TimeOfImpact, StopsAFastRingAtAWideThinSheet) {
  const Model ring(samples::torus(0.05, 0.01));
  const Motion shot = sliding({731, -402, 1.015}, {731.5, -402, -0.985});
  const Vec3 size(2000, 2000, 0.01);
  for (const Shape& sheet : {Shape(Box(size)), Shape(Model(samples::box(size))),
                             Shape(solid_of(samples::box(size, 9))), Shape(HalfSpace(up, 0.005))})
    expect_hit(time_of_impact(sheet, origin, ring, shot), 0.5, up);
}

TEST(TimeOfImpact, CatchesARodOnItsFifthTurn) {
  // A quarter turn in, the rod is under the ball, which sinks into its reach between two passes.
  const double rate = 12 * pi;
  const Motion sinking = sliding({0, 1, 0.85}, {0, 1, -0.15});
  const Capsule rod(0.05, 1.5);
  const Pose along_x = moved_to({0.75, 0, 0}) * Eigen::AngleAxisd(pi / 2, Vec3::UnitY());
  const Motion whirling = Motion::from_velocities(along_x, still, rate * up, {0, 0, -0.75});
  const auto impact = time_of_impact(rod, whirling, Sphere(0.15), sinking);
  ASSERT_TRUE(impact);
  EXPECT_EQ(std::floor(rate * impact->time / (2 * pi)), 4);
  EXPECT_NEAR(std::hypot(std::cos(rate * impact->time), 0.85 - impact->time), 0.2, 1e-9);
}

TEST(TimeOfImpact, TellsAGrazeFromANearMiss) {
  for (const Shape& a : cubes(2)) {
    for (const Shape& b : {Shape(Sphere(1)), Shape(Model(samples::sphere(1, 8)))}) {
      const auto passes_at = [&](double height, double clearance) {
        return stays_clear(a, origin, b, sliding({-9, 0.1, height}, {7, 0.3, height}), clearance);
      };
      EXPECT_TRUE(passes_at(2 + 1e-8, 0));
      EXPECT_FALSE(passes_at(2, 0));
      EXPECT_TRUE(passes_at(2.5 + 1e-8, 0.5));
      EXPECT_FALSE(passes_at(2.5 - 1e-12, 0.5));
    }
  }
}

// A tiny gap forbids a hit, so a loop that steps by distance over speed would take 1e9 steps.
TEST(TimeOfImpact, DoesNotStallOnCloseMotion) {
  const ImpactOptions strict{0, 1e-10};
  const Vec3 hovering(0, 0, 2 + 1e-8);
  std::vector<Shape> floors = cubes(2);
  floors.emplace_back(HalfSpace(up, 1));
  for (const Shape& floor : floors) {
    for (const Shape& cube : cubes(2)) {
      EXPECT_FALSE(
          time_of_impact(floor, origin, cube, spinning(hovering, still, {9, 1, 0}), strict));
      EXPECT_FALSE(time_of_impact(floor, origin, cube, spinning(hovering, 30 * up), strict));
      const Vec3 travel(100, 20, 3);
      const Vec3 spin(10, -20, 5);
      const Motion carried = Motion::from_velocities(moved_to(hovering), travel, spin, -hovering);
      EXPECT_FALSE(time_of_impact(floor, spinning(still, spin, travel), cube, carried, strict));
    }
    const Pose on_its_side = moved_to(hovering) * Eigen::AngleAxisd(pi / 2, Vec3::UnitX());
    const Motion rolling = Motion::from_velocities(on_its_side, {1, 0, 0}, {0, 5000, 0});
    EXPECT_FALSE(time_of_impact(floor, origin, Cylinder(1, 1), rolling, strict));
    EXPECT_FALSE(time_of_impact(floor, origin, Sphere(1), rolling, strict));
  }
}

TEST(TimeOfImpact, FollowsAPistonThatSpinsInItsBore) {
  const samples::PistonDesign design{.clearance = 1e-4};
  const Model bore(samples::cylinder(design));
  for (const Shape& piston : {Shape(Model(samples::piston(design))), Shape(Cylinder(0.5, 0.8))}) {
    EXPECT_TRUE(stays_clear(bore, origin, piston, spinning(still, 20 * up, 0.4 * up)));
    EXPECT_TRUE(check_by_sampling(bore, origin, piston, spinning(still, 20 * up, {2e-3, 0, 0}), 0));
  }
}

// These run long enough for the search to bring in heights and distances from an axis or a pivot.
TEST(TimeOfImpact, EndsALongClosePassOnTime) {
  const Model floor(samples::box({8, 8, 2}, 40));
  const Model block(samples::box({2, 2, 2}, 16));
  for (const Vec3& spin : {still, Vec3(9 * up)}) {
    const Motion sinking = spinning({-2, 0, 2 + 3e-7}, spin, {4, 1, -4e-7});
    const auto impact = time_of_impact(floor, origin, block, sinking);
    EXPECT_NEAR(impact.value().time, 0.75 - 5e-7, 5e-7);
    EXPECT_TRUE(stays_clear(floor, origin, block, spinning({-2, 0, 2 + 1e-8}, spin, {4, 1, 0})));
  }
  const Model socket(samples::sphere(1.02, 12));
  for (const Shape& ball : {Shape(Model(samples::sphere(1, 10))), Shape(Cylinder(0.6, 1.6))}) {
    EXPECT_TRUE(stays_clear(socket, spinning(still, {1, 0, 2}), ball, spinning(still, {9, 5, 0})));
    EXPECT_TRUE(check_by_sampling(socket, origin, ball, spinning(still, {9, 5, 0}, 0.03 * up), 0));
  }
}

TEST(TimeOfImpact, EndsWhereRoundingSwallowsTheShapes) {
  const Model ball(samples::sphere(1, 32));
  for (const double far : {1e12, 1e14, 1e59})
    EXPECT_NEAR(time_of_impact(ball, origin, ball, sliding(far * up, -far * up))->time, 0.5, 1e-9);
}

TEST(TimeOfImpact, HitsAtOnceFromContact) {
  for (const Shape& a : cubes(2)) {
    for (const Shape& b : cubes(1)) {
      for (const double depth : {0.0, 0.05}) {
        const auto impact = time_of_impact(a, origin, b, sliding((1.5 - depth) * up, 9 * up));
        expect_hit(impact, 0, up);
        EXPECT_NEAR(impact->distance, -depth, 1e-6);
        EXPECT_NEAR(impact->point.z(), 1, depth + 1e-9);
      }
      expect_hit(time_of_impact(a, origin, b, sliding(1.6 * up, 9 * up), {0.2}), 0, up);
    }
  }
  const TriangleMesh room = samples::box({4, 4, 4});
  expect_hit(time_of_impact(Model(room), origin, Sphere(1), sliding(still, 2 * up)), 0.5, -up);
  EXPECT_FALSE(stays_clear(solid_of(room), origin, Sphere(1), origin));
}

TEST(TimeOfImpact, NamesThePartAndTheTriangle) {
  const TriangleMesh mesh = samples::box({2, 2, 2});
  const Compound both({{Sphere(1), moved_to(-5 * up)}, {Model(mesh)}});
  const Motion falling = sliding({0.3, 0.1, 4}, {0.3, 0.1, -8});
  const auto impact = time_of_impact(Sphere(0), falling, both, origin);
  expect_hit(impact, 0.25, -up);
  EXPECT_EQ(impact->part_a, no_index);
  EXPECT_EQ(impact->part_b, 1);
  for (const auto corner : mesh.triangles.at(impact->triangle_b))
    EXPECT_EQ(mesh.vertices[corner].z(), 1);
}

TEST(TimeOfImpact, HalfSpacesCrossAsSoonAsTheyTilt) {
  const HalfSpace floor(up, 0);
  const HalfSpace ceiling(-up, -1);
  expect_hit(time_of_impact(floor, origin, ceiling, spinning(still, 7 * up, {3, 0, -2})), 0.5, up);
  expect_hit(time_of_impact(floor, origin, ceiling, spinning(still, {1e-3, 0, 0})), 0, up);
  EXPECT_TRUE(stays_clear(floor, spinning(still, {1, 2, 3}), ceiling, spinning(still, {1, 2, 3})));
}

}  // namespace
}  // namespace graze::test
