#include <gmock/gmock.h>

#include "graze/graze.hpp"
#include "samples.hpp"
#include "sensed.hpp"
#include "support/allocations.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

std::vector<Twins> all_twins(Random& random, double unit = 1) {
  return {cloud_twins(random, 400, 0.03, unit), cloud_twins(random, 300, 0, unit),
          voxel_twins(random, unit), field_twins(unit)};
}

/// A shape of every kind that has bounds.
std::vector<Shape> partners(Random& random, double unit = 1) {
  const Vec3 scale = Vec3::Constant(unit);
  return {Sphere(0.2 * unit),
          Box(0.5 * unit, 0.3 * unit, 0.2 * unit),
          Capsule(0.05 * unit, 0.7 * unit),
          Cylinder(0.2 * unit, 0.3 * unit),
          Cone(0.2 * unit, 0.4 * unit),
          Ellipsoid(0.3 * unit, 0.1 * unit, 0.2 * unit),
          ConvexHull({random.point(0.3 * unit), random.point(0.3 * unit), random.point(0.3 * unit),
                      random.point(0.3 * unit)}),
          Model(samples::torus(0.3, 0.1, 12, 6), {.solid = true, .scale = scale}),
          Model(samples::bowl(0.8, 0.05, 8), {.scale = scale, .box_type = BoxType::aabb}),
          Compound({{Sphere(0.1 * unit), moved_to({0.3 * unit, 0, 0})}, {Box(0.2 * scale)}}),
          cloud_twins(random, 40, 0.05, 0.3 * unit).shape,
          Voxels(0.1 * unit, {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {-2, 0, 1}})};
}

/// The least distance over the parts, one by one.
double distance_by_part(const Twins& twins, const Pose& pose, const Shape& other, const Pose& at,
                        std::uint32_t only = no_index) {
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < twins.names.size(); ++i) {
    const Compound::Part& part = twins.compound.parts()[i];
    if (only == no_index || twins.names[i] == only)
      least = std::min(least, distance(part.shape, pose * Pose(part.pose), other, at).distance);
  }
  return least;
}

TEST(SensorQueries, DistancesAreThoseOfTheNearestPartAtAnyScale) {
  Random random(1);
  for (const double unit : {1.0, 1e-30, 1e30}) {
    for (const Twins& twins : all_twins(random, unit)) {
      for (const Shape& other : partners(random, unit)) {
        for (int i = 0; i < (unit == 1 ? 10 : 2); ++i) {
          SCOPED_TRACE(testing::Message()
                       << int(twins.shape.type()) << " and " << int(other.type()));
          const Pose pose = random.pose(100 * unit), at = pose * random.pose(1.3 * unit);
          const double expected = distance_by_part(twins, pose, other, at);
          const Separation found = distance(twins.shape, pose, other, at);
          ASSERT_NEAR(found.distance, expected, 1e-8 * unit);
          EXPECT_NEAR(distance_by_part(twins, pose, other, at, found.part_a), expected,
                      1e-8 * unit);
          EXPECT_NEAR(distance(other, at, twins.shape, pose).distance, expected, 1e-8 * unit);
          EXPECT_NEAR(distance(twins.compound, pose, other, at).distance, expected, 1e-8 * unit);
          EXPECT_EQ(intersects(twins.shape, pose, other, at), expected == 0);
          EXPECT_EQ(intersects(other, at, twins.shape, pose), expected == 0);
          EXPECT_TRUE(within_distance(twins.shape, pose, other, at, expected + 1e-7 * unit));
          EXPECT_EQ(within_distance(twins.shape, pose, other, at, 0.999 * expected), expected == 0);
        }
      }
    }
  }
}

TEST(SensorQueries, RotationsThatAreOnlyFloatAccurateLoseNoPart) {
  Random random(2);
  for (const Twins& twins : all_twins(random)) {
    for (const Shape& other : partners(random)) {
      const Pose exact = random.pose(100);
      const Pose pose = barely_a_rotation(exact, random), at = exact * random.pose(1.3);
      EXPECT_NEAR(distance(twins.shape, pose, other, at).distance,
                  distance_by_part(twins, pose, other, at), 1e-8);
    }
  }
}

TEST(SensorQueries, EndlessShapesMeetThem) {
  Random random(3);
  const HalfSpace ground({0, 0, 1}, 0);
  const Twins field = field_twins();
  for (const Twins& twins : all_twins(random)) {
    if (twins.shape.type() == ShapeType::height_field) continue;
    for (int i = 0; i < 6; ++i) {
      const Pose pose = random.pose(2);
      EXPECT_NEAR(signed_distance(twins.shape, pose, ground, origin).distance,
                  signed_distance(twins.compound, pose, ground, origin).distance, 1e-8);
      EXPECT_EQ(contacts(ground, origin, twins.shape, pose).empty(),
                !intersects(ground, origin, twins.compound, pose));
      const double expected = distance(twins.compound, pose, field.compound, origin).distance;
      EXPECT_NEAR(distance(twins.shape, pose, field.shape, origin).distance, expected, 1e-8);
      EXPECT_NEAR(distance(field.shape, origin, twins.shape, pose).distance, expected, 1e-8);
    }
  }
  const HeightField floor = field_floor();
  EXPECT_EQ(signed_distance(floor, origin, ground, moved_to({0, 0, -1e9})).distance,
            -std::numeric_limits<double>::infinity());
  EXPECT_EQ(contacts(floor, origin, ground, origin).size(), 1);
  EXPECT_NEAR(distance(floor, origin, HalfSpace({0, 0, -1}, -3), origin).distance, 3, 1e-9);
  EXPECT_NEAR(signed_distance(floor, origin, HalfSpace({-1, 0, 0}, -1.5), origin).distance, -0.5,
              1e-6);
  EXPECT_NEAR(distance(floor, origin, floor, moved_to({5, 0, -50})).distance, 1, 1e-6);
  EXPECT_NEAR(signed_distance(floor, origin, floor, moved_to({3.5, 0, -50})).distance, -0.5, 1e-6);
}

TEST(SensorQueries, RaysAndPointsAgreeWithTheCompound) {
  Random random(4);
  for (const Twins& twins : all_twins(random)) {
    for (int i = 0; i < 300; ++i) {
      const Pose pose = random.pose(10);
      const Vec3 point = pose * random.point(1.3);
      const Ray ray{point, pose * random.point(0.8) - point, 10};
      const auto hit = cast_ray(twins.shape, pose, ray),
                 expected = cast_ray(twins.compound, pose, ray);
      ASSERT_EQ(hit.has_value(), expected.has_value());
      if (hit) {
        EXPECT_NEAR(hit->distance, expected->distance, 1e-8);
        EXPECT_LT((hit->normal - expected->normal).norm(), 1e-5);
        EXPECT_EQ(hit->part, twins.names[expected->part]);
      }
      EXPECT_EQ(contains(twins.shape, pose, point), contains(twins.compound, pose, point));
      const Aabb3 box = bounding_box(twins.shape, pose);
      EXPECT_TRUE(box.contains(closest_point(twins.shape, pose, point).point));
    }
  }
}

TEST(SensorQueries, ImpactsComeWhenThoseOfTheCompoundDo) {
  Random random(5);
  int hits = 0;
  for (const Twins& twins : all_twins(random)) {
    for (const Shape& other : partners(random)) {
      for (int i = 0; i < 2; ++i) {
        const Pose pose = random.pose(5);
        const Pose end = i == 0 ? pose : pose * Eigen::AngleAxisd(0.3, random.direction());
        const Motion path(pose * moved_to({0, 0, 2.5}) * random.pose(0.5), pose * random.pose(0.8));
        const auto found = time_of_impact(twins.shape, {pose, end}, other, path);
        std::optional<double> expected;
        for (const Compound::Part& part : twins.compound.parts()) {
          const auto own = time_of_impact(Compound({part}), {pose, end}, other, path);
          if (own) expected = std::min(expected.value_or(1), own->time);
        }
        ASSERT_EQ(found.has_value(), expected.has_value());
        if (!found) continue;
        ++hits;
        EXPECT_NEAR(found->time, *expected, 1e-6);
      }
    }
  }
  EXPECT_GT(hits, 50);
}

TEST(SensorQueries, DepthsPartTheShapesAndContactsFindThem) {
  Random random(6);
  double found_sum = 0, expected_sum = 0;
  for (const Twins& twins : all_twins(random)) {
    for (const Shape& other : partners(random)) {
      SCOPED_TRACE(testing::Message() << int(twins.shape.type()) << " and " << int(other.type()));
      const Pose pose = random.pose(5);
      Pose at = pose * random.pose(0.4);
      const Separation found = signed_distance(twins.shape, pose, other, at, {.starts = 8});
      if (found.distance < 0) {
        found_sum -= found.distance;
        expected_sum -= signed_distance(twins.compound, pose, other, at, {.starts = 8}).distance;
        at.pretranslate((1e-8 - found.distance) * found.normal);
      }
      const double gap = distance(twins.shape, pose, other, at).distance;
      EXPECT_GT(gap, 0);
      const std::vector<Contact> near = contacts(twins.shape, pose, other, at, {gap + 0.01});
      ASSERT_FALSE(near.empty());
      EXPECT_NEAR(near[0].depth, -gap, 1e-6);
      EXPECT_LT(distance_by_part(twins, pose, other, at, near[0].part_a), gap + 1e-6);
    }
  }
  EXPECT_LT(found_sum, 1.05 * expected_sum);
}

TEST(SensorQueries, NothingSlipsBetweenCellsOrCatchesOnThem) {
  for (const Shape& floor : {Shape(voxel_floor()), Shape(field_floor())}) {
    for (int i = -15; i <= 15; ++i) {
      const Vec3 corner(0.1 * i, i / 10.0, 0);
      EXPECT_TRUE(contains(floor, origin, corner - Vec3(0, 0, 0.1)));
      EXPECT_NEAR(signed_distance(floor, origin, corner - Vec3(0, 0, 0.03)).distance, -0.03, 1e-12);
      EXPECT_EQ(signed_distance(floor, origin, corner).gradient, Vec3::UnitZ());
      for (const Vec3& back : {Vec3(0, 0, 1), Vec3(1, 1, 1), Vec3(-1, 0, 1), Vec3(0.5, -1, 0.25)}) {
        const auto hit = cast_ray(floor, origin, {corner + back, -back});
        ASSERT_TRUE(hit);
        EXPECT_EQ(hit->normal, Vec3::UnitZ());
      }
      for (const Shape& body :
           {Shape(Box(0.3, 0.2, 0.2)), Shape(Sphere(0.1)), Shape(solid_of(cube_mesh(0.2)))}) {
        const Pose sunk = moved_to(corner + Vec3(1e-4 * i, 0, 0.095));
        const std::vector<Contact> found = contacts(floor, origin, body, sunk);
        EXPECT_EQ(found.size(), body.type() == ShapeType::sphere ? 1 : 4);
        for (const Contact& contact : found) {
          EXPECT_NEAR(contact.normal.z(), 1, 1e-9);
          EXPECT_NEAR(contact.depth, 0.005, 1e-9);
        }
      }
    }
  }
}

TEST(SensorQueries, ContactsKeepTheirIdsAsABoxSlides) {
  const auto ids_at = [](const Shape& floor, double x) {
    std::vector<std::uint64_t> ids;
    for (const Contact& contact :
         contacts(floor, origin, Box(0.3, 0.2, 0.2), moved_to({x, 0.03, 0.099})))
      ids.push_back(contact.id);
    std::ranges::sort(ids);
    return ids;
  };
  for (const Shape& floor : {Shape(voxel_floor(3)), Shape(field_floor())}) {
    for (double x = -1.5; x < 1.5; x += 0.13) EXPECT_EQ(ids_at(floor, x), ids_at(floor, 0.01));
  }
}

TEST(SensorQueries, AHeightFieldIsSolidAllTheWayDown) {
  const HeightField field = field_of(100, 201, 201, [](double, double) { return 0.0; });
  const Box foot(0.2, 0.1, 0.04);
  for (const double depth : {0.28, 7.0}) {
    const Pose buried = moved_to({1, 2, -depth});
    const Separation found = signed_distance(field, origin, foot, buried);
    EXPECT_NEAR(found.distance, -depth - 0.02, 1e-6);
    EXPECT_NEAR(found.normal.z(), 1, 1e-9);
    EXPECT_NEAR(contacts(field, origin, foot, buried).at(0).depth, depth + 0.02, 1e-6);
    EXPECT_EQ(check_clash(foot, buried, field, origin)->verdict, Verdict::contained);
  }
  EXPECT_TRUE(intersects(field, origin, foot, moved_to({0, 0, -1e12})));
  EXPECT_NEAR(distance(field, origin, Sphere(1), moved_to({53, 0, -1e6})).distance, 2, 1e-6);
  EXPECT_NEAR(signed_distance(field, origin, Vec3(40, 0, -1e6)).distance, -10, 1e-9);
  EXPECT_NEAR(cast_ray(field, origin, {{60, 0, -1e6}, {-1, 0, 0}})->distance, 10, 1e-9);
}

TEST(SensorQueries, CompoundsScenesAndClashesTakeThem) {
  const PointCloud cloud({{0, 0, 1}, {0.5, 0, 1}}, 0.1);
  const Box box(0.4, 0.4, 0.4);
  for (const Shape& floor : {Shape(voxel_floor()), Shape(field_floor())}) {
    const Compound both({{cloud}, {floor, moved_to({0, 0, -1})}});
    const Pose sunk = moved_to({1, 0, -0.85});
    const Separation found = signed_distance(both, origin, box, sunk);
    EXPECT_NEAR(found.distance, -0.05, 1e-7);
    EXPECT_EQ(found.part_a, 1);
    EXPECT_EQ(contacts(both, origin, box, sunk).size(), 4);
    EXPECT_NEAR(check_clash(both, origin, box, sunk)->interference, 0.05, 1e-5);
    EXPECT_EQ(check_clash(floor, origin, box, moved_to({1, 0, 0.2}))->verdict, Verdict::touching);

    Scene scene;
    scene.add(floor, origin);
    scene.add(cloud, origin);
    for (const double z : {0.1, 0.5, 1.2}) scene.add(Sphere(0.15), moved_to({0, 0, z}));
    EXPECT_EQ(scene.contacts().size(), 2);
  }
  EXPECT_EQ(check_clash(cloud, origin, box, moved_to({0, 0, 1.25}))->verdict, Verdict::penetrating);
}

TEST(SensorQueries, ABoxSlidesOverCellsAsOverOneFace) {
  const auto slide = [](const Shape& floor) {
    World world;
    world.add(floor, {.type = BodyType::fixed});
    const auto box = world.add(Box(0.3, 0.3, 0.2), {.pose = moved_to({-1.5, 0.02, 0.1})});
    world.set_velocity(box, {4, 0, 0});
    for (int i = 0; i < 90; ++i) world.step(1.0 / 60);
    EXPECT_LT(world.velocity(box).norm(), 1e-2);
    return Vec3(world.pose(box).translation());
  };
  const Vec3 expected = slide(HalfSpace({0, 0, 1}, 0));
  EXPECT_GT(expected.x(), -0.5);
  EXPECT_LT((slide(voxel_floor()) - expected).norm(), 0.01);
  EXPECT_LT((slide(field_floor()) - expected).norm(), 0.01);
}

TEST(SensorQueries, BodiesRestOnACloudAndVoxelsAreBodiesToo) {
  std::vector<Vec3> points;
  points.reserve(900);
  for (int i = 0; i < 900; ++i)
    points.emplace_back(Eigen::Vector3i(i % 30, i / 30, 0).cast<double>() * 0.04);
  World world;
  world.add(PointCloud(points, 0.01), {.type = BodyType::fixed});
  const auto box = world.add(Box(0.2, 0.2, 0.2), {.pose = moved_to({0.3, 0.3, 0.2})});
  const auto block = world.add(Voxels(0.1, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}),
                               {.pose = moved_to({0.7, 0.7, 0.1})});
  for (int i = 0; i < 60; ++i) world.step(1.0 / 60);
  EXPECT_NEAR(world.pose(box).translation().z(), 0.11, 2e-3);
  EXPECT_NEAR(world.pose(block).translation().z(), 0.01, 2e-3);
}

TEST(SensorQueries, WhatIsSunkInADenseCloudLeavesByOneWay) {
  Random random(10);
  std::vector<Vec3> points(20'000);
  for (Vec3& point : points) point = random.point(1).cwiseProduct(Vec3(1, 1, 0));
  const PointCloud sheet(points, 0.01);
  for (const Shape& body : {Shape(Box(0.5, 0.5, 0.5)), Shape(solid_of(cube_mesh(0.5)))}) {
    const Pose sunk = moved_to({0, 0, 0.2});
    EXPECT_NEAR(signed_distance(sheet, origin, body, sunk).distance, -0.06, 1e-6);
    for (const Contact& contact : contacts(sheet, origin, body, sunk))
      EXPECT_GT(contact.normal.z(), 0);
    EXPECT_NEAR(contacts(body, sunk, sheet, origin).at(0).depth, 0.06, 1e-6);
  }
  const Separation twice = signed_distance(sheet, origin, sheet, moved_to({0, 0, 0.005}));
  EXPECT_NEAR(twice.distance, -0.015, 1e-4);
}

TEST(SensorQueries, BarePointsLeaveAGridByTheShortestWay) {
  const HeightField slope(4, 4, 2, {0, 1, 0, 1});
  const PointCloud two({{0.59, 0.23, 0.09}, {0.39, 0.54, 0.32}});
  const double depth = (2.59 / 4 - 0.09) * 4 / std::sqrt(17.0);
  EXPECT_NEAR(signed_distance(slope, origin, two, origin).distance, -depth, 1e-7);
  EXPECT_NEAR(signed_distance(Sphere(0), moved_to(two.point(0)), slope, origin).distance, -depth,
              1e-7);
}

TEST(SensorQueries, TheRobotCheckerSeesThem) {
  const Pose arm = moved_to({1, 0, 0});
  RobotDescription made{.links = {{"base"}, {"arm"}}};
  made.links[1].shapes.push_back({Box(2, 0.1, 0.1), arm});
  made.joints.push_back(
      {"hinge", RobotJointType::continuous, "base", "arm", origin, Vec3::UnitY()});
  const Robot robot(made);
  Random random(11);
  for (const Twins& twins : all_twins(random)) {
    const Pose below = moved_to({0.8, 0, -1.3});
    Scene scene;
    scene.add(twins.shape, below);
    const RobotChecker checker(robot, scene, {.clearance = 0.01});
    const auto gap_at = [&](double angle) {
      return distance(twins.compound, below, made.links[1].shapes[0].shape,
                      Eigen::AngleAxisd(angle, Vec3::UnitY()) * arm)
          .distance;
    };
    for (double angle = -1; angle < 2; angle += 0.1)
      EXPECT_EQ(checker.is_free(Configuration{angle}), gap_at(angle) > 0.01);
    const auto block = checker.first_block(Configuration{-1}, Configuration{1.5});
    ASSERT_TRUE(block);
    EXPECT_NEAR(gap_at(-1 + 2.5 * block->fraction), 0.01, 1e-3);
  }
}

TEST(SensorQueries, IntersectsAllocatesNothing) {
  Random random(7);
  const Box box(0.5, 0.3, 0.2);
  const std::vector<Twins> all = all_twins(random);
  const std::size_t before = allocation_count();
  for (int i = 0; i < 100; ++i) intersects(all[i % 4].shape, origin, box, random.pose(1));
  EXPECT_EQ(allocation_count(), before);
}

}  // namespace
}  // namespace graze::test
