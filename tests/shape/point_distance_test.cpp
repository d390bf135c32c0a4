#include <gtest/gtest.h>

#include "graze/graze.hpp"
#include "samples.hpp"
#include "sensed.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

TEST(PointDistance, MatchesClosedFormsWithItsGradient) {
  Random random(8);
  const TriangleMesh overlapping =
      together(cube_mesh(1, {-0.3, 0, 0}, 2), cube_mesh(1, {0.3, 0, 0}));
  std::vector<Voxels::Cell> cells;
  cells.reserve(1600);
  for (int i = 0; i < 1600; ++i) cells.push_back({i % 16 - 8, i / 16 % 10 - 5, i / 160 - 5});
  const Vec3 half(0.8, 0.5, 0.5);
  const std::vector<Shape> boxes{
      Box(2 * half), Voxels(0.1, cells), solid_of(overlapping),
      solid_of(turned_over(samples::box(2 * half, 3))),
      Compound({{Box(1, 1, 1), moved_to({-0.3, 0, 0})}, {Box(1, 1, 1), moved_to({0.3, 0, 0})}})};
  for (const Shape& box : boxes) {
    const Pose pose = random.pose(3);
    std::vector<Vec3> points(60);
    for (Vec3& point : points) point = pose * random.point(0.9);
    const std::vector<PointDistance> found = signed_distance_batch(box, pose, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Vec3 local = pose.inverse() * points[i], gaps = local.cwiseAbs() - half;
      Eigen::Index axis = 0;
      const double inside = std::min(gaps.maxCoeff(&axis), 0.0);
      const Vec3 away = inside < 0 ? Vec3(Vec3::Unit(axis)) : gaps.cwiseMax(0).normalized();
      EXPECT_NEAR(found[i].distance, gaps.cwiseMax(0).norm() + inside, 1e-8) << int(box.type());
      EXPECT_LT((found[i].gradient - pose.linear() * away.cwiseProduct(local.cwiseSign())).norm(),
                1e-6);
      EXPECT_LT((found[i].point + found[i].distance * found[i].gradient - points[i]).norm(), 1e-8);
    }
    EXPECT_NEAR(signed_distance(box, origin, Vec3(0.1, 0.2, -0.5)).gradient.z(), -1, 1e-9);
  }
  EXPECT_NEAR(signed_distance(Model(cube_mesh(1)), origin, Vec3(0.1, 0, 0)).distance, 0.4, 1e-12);
  EXPECT_NEAR(signed_distance(HalfSpace({0, 0, 2}, 2), origin, Vec3(5, 0, -1)).distance, -2, 1e-12);
  const PointCloud pair({{-0.6, 0, 0}, {0.6, 0, 0}}, 1);
  EXPECT_NEAR(signed_distance(pair, origin, Vec3(0, 0.1, 0)).distance, -0.7, 1e-4);
}

TEST(PointDistance, InsideAGridItIsThatOfTheSameMesh) {
  Random random(9);
  const Twins voxels = voxel_twins(random), field = field_twins();
  for (const Twins* twins : {&voxels, &field}) {
    const Model mesh = solid_of(tessellate(twins == &field ? Shape(field.compound) : voxels.shape));
    for (int i = 0; i < 300; ++i) {
      const Vec3 point = random.point(0.6);
      EXPECT_NEAR(signed_distance(twins->shape, origin, point).distance,
                  signed_distance(mesh, origin, point).distance, 1e-6);
    }
  }
}

TEST(PointDistance, SeamsAndOverlapsAreNoSurface) {
  Random random(10);
  std::vector<Voxels::Cell> cells;
  for (int i = 0; i < 27; ++i) {
    if (i != 26 && i != 25 && i != 2) cells.push_back({i % 3, i / 3 % 3, i / 9});
  }
  const Voxels whole(1, cells);
  const Model skin(tessellate(whole));
  // In a turned frame, flush faces are so only to rounding.
  for (const Pose& frame : {origin, random.pose(2)}) {
    std::vector<Compound::Part> boxes, mixed;
    TriangleMesh shells;
    for (const auto& [x, y, z] : cells) {
      const Pose at = frame * moved_to(Vec3(x, y, z) + Vec3::Constant(0.5));
      TriangleMesh cube = cube_mesh(1, Vec3::Zero(), 1 + x);
      const std::array<Shape, 3> kinds{Box(1, 1, 1), ConvexHull(cube.vertices), solid_of(cube)};
      boxes.push_back({kinds[0], at});
      mixed.push_back({kinds[(x + y + z) % 3], at});
      for (Vec3& vertex : cube.vertices) vertex = at * vertex;
      shells = together(shells, cube);
    }
    const Pose middle = frame * moved_to({1, 1, 1});
    mixed.push_back({Box(1.5, 1.2, 0.7), middle});
    std::vector<Compound::Part> curved = boxes;
    curved.push_back({Sphere(0.6), middle});
    const std::vector<Shape> unions{Compound(boxes), Compound(mixed), solid_of(shells),
                                    Compound(curved)};
    for (const Shape& shape : unions) {
      const double error = 1e-8;
      const Pose pose = random.pose(3), to_world = pose * frame;
      for (int i = 0; i < 40; ++i) {
        Vec3 local = Vec3::Constant(1.5) + random.point(1.4);
        local[i % 3] = random.integer(1, 2) + (i % 4 == 0 ? 0.01 : 0);
        if (i % 5 == 0) local[(i + 1) % 3] = 1;
        SCOPED_TRACE(testing::Message() << &shape - unions.data() << ": " << local.transpose());
        const Vec3 point = to_world * local;
        const PointDistance found = signed_distance(shape, pose, point);
        const PointDistance expected = signed_distance(whole, to_world, point);
        EXPECT_NEAR(found.distance, expected.distance, error);
        EXPECT_LT(closest_point(skin, to_world, found.point).distance, error);
        EXPECT_LT((found.point + found.distance * found.gradient - point).norm(), error);
        if (!contains(shape, pose, point)) continue;
        EXPECT_NEAR(signed_distance(shape, pose, Sphere(0), moved_to(point)).distance,
                    expected.distance, 1e-5);
      }
    }
  }
}

TEST(PointDistance, FindsTheWayOutOfCurvedAndEndlessUnions) {
  const Compound stack(
      {{Cylinder(1, 2), moved_to({0, 0, 1})}, {Cylinder(1, 2), moved_to({0, 0, -1})}});
  const PointDistance in_stack = signed_distance(stack, origin, Vec3(0.18, 0.24, 0));
  EXPECT_NEAR(in_stack.distance, -0.7, 1e-6);
  EXPECT_LT((in_stack.gradient - Vec3(0.6, 0.8, 0)).norm(), 1e-3);
  const Compound step({{HalfSpace({0, 0, 1}, 0)}, {Box(2, 2, 0.5), moved_to({0, 0, 0.25})}});
  EXPECT_NEAR(signed_distance(step, origin, Vec3(0.1, 0, 0)).distance, -0.5, 1e-6);
  EXPECT_NEAR(signed_distance(step, origin, Vec3(0.7, 0, -0.4)).distance, -0.5, 1e-5);
}

TEST(PointDistance, SmallShapesLeaveASolidByItsNearestSurface) {
  Random random(11);
  TriangleMesh mesh = samples::torus(1, 0.4, 24, 12);
  for (Vec3& vertex : mesh.vertices) vertex += random.point(0.05);
  const Model solid = solid_of(mesh), skin(mesh);
  for (int inside = 0; inside < 40;) {
    const Vec3 point = random.point(1.4);
    if (!contains(solid, origin, point)) continue;
    ++inside;
    const double depth = closest_point(skin, origin, point).distance;
    const auto depth_of = [&](const Shape& shape) {
      return -signed_distance(shape, moved_to(point), solid, origin).distance;
    };
    EXPECT_NEAR(depth_of(PointCloud({Vec3::Zero(), {9, 0, 0}})), depth, 1e-6);
    EXPECT_NEAR(depth_of(Sphere(0)), depth, 1e-6);
    EXPECT_NEAR(depth_of(PointCloud({Vec3::Zero(), random.point(1e-5)})), depth, 1e-4);
    EXPECT_NEAR(depth_of(Sphere(1e-5)), depth, 1e-4);
  }
}

}  // namespace
}  // namespace graze::test
