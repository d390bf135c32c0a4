#include "graze/probe.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <tuple>
#include <vector>

#include "geometry/ray_triangle.hpp"
#include "geometry/triangle_intersection.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

using detail::to_point;

const Pose unmoved = Pose::Identity();
constexpr double never = std::numeric_limits<double>::infinity();

auto fields_of(const std::optional<RayHit>& found) {
  const RayHit hit = found.value_or(RayHit{never});
  return std::tuple(hit.distance, to_point(hit.point), to_point(hit.normal), hit.triangle,
                    hit.part);
}

RayHit sure_hit(ShapeRef shape, const Pose& pose, const Ray& ray) {
  const std::optional<RayHit> hit = cast_ray(shape, pose, ray);
  EXPECT_TRUE(hit);
  return hit.value_or(RayHit{never});
}

/// Möller and Trumbore's test on every triangle, for rays in general position.
RayHit plain_hit(const TriangleMesh& mesh, const Ray& ray) {
  RayHit best{never};
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangles[i];
    const Vec3 u = mesh.vertices[b] - mesh.vertices[a];
    const Vec3 v = mesh.vertices[c] - mesh.vertices[a];
    const Vec3 offset = ray.origin - mesh.vertices[a];
    const Vec3 normal = u.cross(v);
    const Vec3 moment = offset.cross(ray.direction);
    const double rate = -ray.direction.dot(normal);
    const double s = v.dot(moment) / rate;
    const double t = -u.dot(moment) / rate;
    const double travel = offset.dot(normal) / rate;
    if (s >= 0 && t >= 0 && s + t <= 1 && travel >= 0 && travel < best.distance)
      best = {travel, ray.origin + travel * ray.direction, (rate * normal).normalized(), i};
  }
  return best;
}

/// The exact test on every triangle, with no tree.
std::uint32_t first_triangle(const TriangleMesh& mesh, const Pose& pose, const Ray& ray) {
  const detail::HalfLine line{to_point(ray.origin),
                              detail::with_unit_exponent(to_point(ray.direction))};
  const detail::Placement placement = detail::checked_placement(pose, "pose");
  std::pair best(never, no_index);
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    detail::Triangle corners;
    for (int k = 0; k < 3; ++k) corners[k] = to_point(mesh.vertices[mesh.triangles[i][k]]);
    if (const auto found = detail::first_parameter(line, placement.to_world(corners)))
      best = std::min(best, {*found, i});
  }
  return best.second;
}

TEST(Rays, MatchAPlainLoopOverTheTriangles) {
  const TriangleMesh mesh = samples::knot(1, 60, 6);
  const Model model(mesh);
  Random random(1);
  int hits = 0;
  for (int i = 0; i < 1000; ++i) {
    const Vec3 origin = random.point(1.5);
    const Ray local{origin, (random.point(0.7) - origin).normalized()};
    const RayHit expected = plain_hit(mesh, local);
    const Pose pose = random.pose(5);
    Ray ray{pose * origin,
            pose.linear() * local.direction * std::pow(10, random.integer(-300, 300))};
    ASSERT_EQ(cast_ray(model, pose, ray).has_value(), expected.distance < never);
    if (expected.distance == never) continue;
    ++hits;
    const RayHit hit = sure_hit(model, pose, ray);
    ASSERT_EQ(hit.triangle, expected.triangle);
    ASSERT_NEAR(hit.distance, expected.distance, 1e-11);
    ASSERT_LT((hit.point - pose * expected.point).norm(), 1e-11);
    ASSERT_LT((hit.normal - pose.linear() * expected.normal).norm(), 1e-11);
    ray.max_distance = hit.distance;
    ASSERT_EQ(fields_of(cast_ray(model, pose, ray)), fields_of(hit));
    ray.max_distance = std::nextafter(hit.distance, 0);
    ASSERT_FALSE(cast_ray(model, pose, ray));
  }
  EXPECT_GT(hits, 300);
}

TEST(Rays, LoseNoTriangleToTheTreeAtAnyScaleOrPlace) {
  Random random(2);
  for (const auto& [size, place, range] : {std::tuple(1.0, 0.0, 2.0),
                                           {1e-60, 1.0, 3.0},
                                           {1e40, 1e9, 2.0},
                                           {1.0, 1.0, 1e12},
                                           {1.0, 1e17, 100.0},
                                           {1.0, 1.0, 1e20}}) {
    SCOPED_TRACE(testing::Message() << size << " " << place << " " << range);
    TriangleMesh mesh = together(samples::knot(1, 60, 6), cube_mesh(1, Vec3::Zero(), 2));
    for (Vec3& vertex : mesh.vertices) vertex *= size;
    Pose pose = random.pose(place * size);
    pose.linear() = pose.linear().cast<float>().cast<double>() * (1 + 3e-6);
    const auto any_vertex = [&] {
      return world_vertex(pose, mesh.vertices[random.integer(0, mesh.vertices.size() - 1)]);
    };
    std::vector<Ray> rays;
    std::vector<std::uint32_t> expected;
    for (int i = 0; i < 60; ++i) {
      const Vec3 target = any_vertex();
      const Vec3 origin = target + size * range * random.direction();
      // Some run along edges and faces, from a corner or towards one.
      const Vec3 along = any_vertex() - target;
      const Ray ray = i % 3 == 0 ? Ray{target - along, along} : Ray{origin, target - origin};
      if (ray.direction == Vec3::Zero()) continue;
      rays.push_back(ray);
      expected.push_back(first_triangle(mesh, pose, ray));
    }
    const auto first = cast_ray_batch(Model(mesh), pose, rays);
    for_each_tree_and_target(mesh, false, [&](const Model& model) {
      for (std::size_t i = 0; i < rays.size(); ++i) {
        const auto hit = cast_ray(model, pose, rays[i]);
        ASSERT_EQ(hit ? hit->triangle : no_index, expected[i]) << i;
        ASSERT_EQ(fields_of(hit), fields_of(first[i]));
        ASSERT_NEAR(hit ? hit->normal.norm() : 1, 1, 1e-15);
      }
    });
  }
}

TEST(Rays, NeverSlipOutOfAClosedSurface) {
  const TriangleMesh mesh = samples::sphere(1, 8);
  Random random(3);
  for (const Pose& pose : {unmoved, random.pose(1), random.pose(1e8)}) {
    const Vec3 center = pose.translation();
    for_each_tree_and_target(mesh, false, [&](const Model& model) {
      for (const auto& corners : mesh.triangles) {
        const Vec3 a = world_vertex(pose, mesh.vertices[corners[0]]) - center;
        const Vec3 b = world_vertex(pose, mesh.vertices[corners[1]]) - center;
        ASSERT_NEAR(sure_hit(model, pose, {center, a}).distance, a.norm(), 1e-13);
        ASSERT_NEAR(sure_hit(model, pose, {center, a + b}).distance, (a + b).norm() / 2, 1e-13);
      }
    });
  }
}

TEST(Rays, AgreeWithSegmentsOnALatticeFullOfTies) {
  Random random(4);
  const auto lattice_point = [&](bool is_flat) {
    return Vec3(random.integer(-2, 2), random.integer(-1, 1), is_flat ? 0 : random.integer(-1, 1));
  };
  for (int i = 0; i < 6000; ++i) {
    const bool is_flat = i % 2 == 0;
    const TriangleMesh mesh{
        {lattice_point(is_flat), lattice_point(is_flat), lattice_point(is_flat)},
        {{0, 1, 2}, {2, 1, 0}}};
    const Ray ray{lattice_point(is_flat), lattice_point(is_flat)};
    if (ray.direction == Vec3::Zero()) continue;
    const auto meets_within = [&](double parameter) {
      const Vec3 end = ray.origin + parameter * ray.direction;
      return detail::segment_meets_triangle(
          to_point(ray.origin), to_point(end),
          {to_point(mesh.vertices[0]), to_point(mesh.vertices[1]), to_point(mesh.vertices[2])});
    };
    const auto hit = cast_ray(Model(mesh), unmoved, ray);
    ASSERT_EQ(hit.has_value(), meets_within(16)) << i;
    if (!hit) continue;
    const double steps = std::round(0x1p30 * hit->distance / ray.direction.norm());
    ASSERT_TRUE(meets_within(0x1p-30 * (steps + 1))) << i;
    ASSERT_TRUE(hit->distance == 0 || !meets_within(0x1p-30 * (steps - 1))) << i;
    ASSERT_EQ(hit->triangle, 0);
    ASSERT_LT(hit->normal.dot(ray.direction), 0);
  }
}

TEST(Rays, NameTheLowestTriangleAtASharedCorner) {
  const TriangleMesh mesh = samples::sphere(1, 6);
  const Model model(mesh);
  for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const auto lowest = std::ranges::find_if(mesh.triangles, [&](const auto& corners) {
      return std::ranges::count(corners, vertex) > 0;
    });
    const Vec3& corner = mesh.vertices[vertex];
    EXPECT_EQ(sure_hit(model, unmoved, {4 * corner, -corner}).triangle,
              lowest - mesh.triangles.begin());
  }
}

TEST(Rays, KeepTheirAccuracyWhenGrazing) {
  // The plane x + y + z = 0, approached by 2^-40 for each step along (1, -1, 0).
  const Model slope(TriangleMesh{{{9.1, -9.1, 0}, {0, 7.3, -7.3}, {-8.7, 0, 8.7}}, {{0, 1, 2}}});
  const Ray ray{{-1, 1, 0x1p-40}, {1, -1, -0x1p-40}};
  EXPECT_NEAR(sure_hit(slope, unmoved, ray).distance, std::sqrt(2.0), 1e-15);
}

TEST(Probes, TakeEveryShape) {
  // Each has its top at z = 1, on the z axis, and holds (0, 0, 0.5).
  const std::vector<Shape> shapes{Sphere(1),
                                  Box(1, 1, 2),
                                  Capsule(0.5, 1),
                                  Cylinder(1, 2),
                                  Ellipsoid(2, 3, 1),
                                  ConvexHull(cube_mesh(2).vertices),
                                  SupportShape([](const Vec3& v) { return v; }),
                                  HalfSpace({0, 0, 2}, 2),
                                  solid_of(cube_mesh(2)),
                                  Compound({{Cone(1, 1)}, {Sphere(0.75), moved_to({0, 0, 0.25})}})};
  Random random(5);
  for (const Shape& shape : shapes) {
    SCOPED_TRACE(static_cast<int>(shape.type()));
    const Pose pose = random.pose(3);
    const Vec3 up = pose.linear().col(2);
    const std::vector<Vec3> points{pose * Vec3(0, 0, 4), pose * Vec3(0, 0, 0.5)};
    const RayHit hit = sure_hit(shape, pose, {points[0], -5 * up});
    EXPECT_NEAR(hit.distance, 3, 1e-9);
    EXPECT_LT((hit.point - pose * Vec3::UnitZ()).norm(), 1e-9);
    EXPECT_LT((hit.normal - up).norm(), 1e-6);
    EXPECT_FALSE(cast_ray(shape, pose, {points[0], up}));
    EXPECT_FALSE(cast_ray(shape, pose, {points[0], -up, 2.9}));
    const RayHit inside = sure_hit(shape, pose, {points[1], up, 0});
    EXPECT_EQ(inside.point, points[1]);
    EXPECT_LT((inside.normal + up).norm(), 1e-15);

    const std::vector<ClosestPoint> nearest = closest_point_batch(shape, pose, points);
    EXPECT_NEAR(nearest[0].distance, 3, 1e-9);
    EXPECT_LT((nearest[0].point - hit.point).norm(), 1e-4);
    EXPECT_EQ(nearest[0].part, hit.part);
    EXPECT_EQ(nearest[1].distance, 0);
    EXPECT_EQ(nearest[1].point, points[1]);
    EXPECT_THAT(contains_batch(shape, pose, points), testing::ElementsAre(false, true));
  }
}

TEST(Probes, TreatAMeshThatIsNotSolidAsASurface) {
  const Model shell(cube_mesh(2, Vec3::Zero(), 4));
  EXPECT_FALSE(contains(shell, unmoved, {0.5, 0, 0}));
  EXPECT_TRUE(contains(shell, unmoved, {0.3, 1, 0.1}));
  EXPECT_EQ(sure_hit(shell, unmoved, {{0.5, 0, 0}, {1, 0, 0}}).normal, Vec3(-1, 0, 0));
  Random random(6);
  for (int i = 0; i < 300; ++i) {
    const Vec3 point = random.point(2);
    const Vec3 beyond = point.cwiseAbs() - Vec3::Ones();
    const ClosestPoint found = closest_point(shell, unmoved, point);
    ASSERT_NEAR(found.distance, std::max(beyond.cwiseMax(0).norm(), -beyond.maxCoeff()), 1e-12);
    ASSERT_NEAR((found.point - point).norm(), found.distance, 1e-12);
    ASSERT_NEAR(found.point.cwiseAbs().maxCoeff(), 1, 1e-12);
    ASSERT_LT(found.triangle, shell.triangle_count());
  }
}

TEST(Probes, AreExactAtTheCornersOfABox) {
  Random random(7);
  for (int i = 0; i < 200; ++i) {
    const Pose pose = random.pose(3);
    const Vec3 corner = world_vertex(pose, {0.5, 0.5, 0.5});
    const Vec3 beyond(std::nextafter(corner.x(), corner.x() + pose.linear().row(0).sum()),
                      corner.y(), corner.z());
    ASSERT_TRUE(contains(Box(1, 1, 1), pose, corner));
    ASSERT_FALSE(contains(Box(1, 1, 1), pose, beyond));
    ASSERT_FALSE(contains(solid_of(cube_mesh(1)), pose, beyond));
  }
}

TEST(Probes, FindTheFirstPartOfACompound) {
  Random random(8);
  std::vector<Compound::Part> parts;
  for (int i = 0; i < 20; ++i) {
    const Shape shape = i % 2 == 0 ? Shape(Model(cube_mesh(1))) : Shape(Capsule(0.3, 1));
    parts.push_back({shape, random.pose(2)});
  }
  const Compound compound(parts);
  for (int i = 0; i < 300; ++i) {
    const Pose pose = random.pose(1);
    const Ray ray{random.point(3), random.direction(), 3};
    std::pair best(never, no_index);
    for (std::uint32_t part = 0; part < parts.size(); ++part) {
      if (const auto hit = cast_ray(parts[part].shape, pose * Pose(parts[part].pose), ray))
        best = std::min(best, {hit->distance, part});
    }
    const auto hit = cast_ray(compound, pose, ray);
    ASSERT_EQ(hit ? hit->part : no_index, best.second);
    ASSERT_TRUE(!hit || (hit->triangle != no_index) == (hit->part % 2 == 0));
  }
}

TEST(Probes, RefuseBadInput) {
  const Sphere ball(1);
  const auto cast = [&](const Ray& ray) { return [&, ray] { cast_ray(ball, unmoved, ray); }; };
  const auto refuses = [](const char* text) {
    return throws_error(ErrorCode::invalid_argument, text);
  };
  EXPECT_THAT(cast({.direction = Vec3::Zero()}), refuses("the direction of the ray is zero"));
  EXPECT_THAT(cast({.direction = {never, 0, 0}}), refuses("direction of the ray is not finite"));
  EXPECT_THAT(cast({{1e61, 0, 0}}), refuses("the origin of the ray has a coordinate beyond"));
  EXPECT_THAT(cast({.max_distance = -1}), refuses("maximum distance of the ray is negative"));
  EXPECT_THAT(
      [&] {
        contains(ball, unmoved, {0, std::nan(""), 0});
      },
      refuses("the point is not finite"));
  std::vector<Vec3> points(100, Vec3::Zero());
  points[41].x() = points[77].x() = never;
  EXPECT_THAT([&] { closest_point_batch(ball, unmoved, points); }, refuses("points[41] is not"));
  const std::vector<Ray> rays{{}, {.direction = Vec3::Zero()}};
  EXPECT_THAT([&] { cast_ray_batch(ball, unmoved, rays); }, refuses("rays[1] is zero"));
  EXPECT_THAT(
      [&] {
        contains_batch(ball, moved_to({never, 0, 0}), {});
      },
      throws_error(ErrorCode::invalid_pose, "the pose"));
}

}  // namespace
}  // namespace graze::test
