// The walks of one mesh for rays and points, against loops over all its triangles.

#include <gtest/gtest.h>

#include <cmath>
#include <tuple>
#include <vector>

#include "convex/convex.hpp"
#include "geometry/ray_triangle.hpp"
#include "graze/probe.hpp"
#include "support/hard_meshes.hpp"
#include "support/mesh_pairs.hpp"
#include "support/predicates.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {
namespace {

/// All within about 1 of the origin, but for one huge triangle.
std::vector<TriangleMesh> awkward_meshes(Random& random) {
  const TriangleMesh cube = cube_mesh(1, Vec3::Zero(), 4);
  TriangleMesh layers = together(cube, turned_over(cube));
  for (const double step : {1e-13, 1e-8, 1e-6})
    layers = together(layers, transformed(cube, 1 + step));
  return {together(samples::knot(0.8, 60, 6), cube),
          layers,
          sliver_soup(random, 300),
          transformed(soup_of(degenerate_triangles(random, 200, 1, 0)), 0.25),
          fan_mesh(300, {0, 0, 0.25}),
          with_huge_triangle(samples::sphere(0.5, 6), 1e7, -0.75),
          samples::box({1, 1, 0.5})};
}

std::vector<Pose> awkward_poses(Random& random) {
  return {Pose::Identity(), random.pose(1), random.pose(1e7),
          barely_a_rotation(random.pose(1), random)};
}

/// Rows of 40, so that packets span two. Those along the axes pass through corners and edges.
std::vector<Ray> sensor_rays(const Pose& pose, Random& random) {
  std::vector<Ray> rays;
  const Vec3 eye = 2 * random.direction(), far_eye = 1e6 * random.direction();
  for (int i = 0; i < 160; ++i) {
    const int row = i / 40;
    const double x = (i % 40 - 20) / 32.0, y = (row - 2) / 4.0;
    rays.push_back({{x, y, 2}, {0, 0, -1}});
    rays.push_back({{0, 0, 0}, {x, y, 0.5}, i % 3 == 0 ? 0.5625 : 9});
    rays.push_back({eye, Vec3(x, y, x / 8) - eye});
    rays.push_back({far_eye, Vec3(x / 8, y, 0) - far_eye});
    rays.push_back({{x, y / 8, 0.5}, {0.25, 1, row % 2 == 0 ? 0 : -1e-7}});
    rays.push_back({random.point(1), random.direction()});
  }
  std::vector<Ray> by_sensor;
  for (std::size_t sensor = 0; sensor < 6; ++sensor) {
    for (std::size_t i = sensor; i < rays.size() - 7; i += 6) {
      by_sensor.push_back(
          {pose * rays[i].origin, pose.linear() * rays[i].direction, rays[i].max_distance});
    }
  }
  return by_sensor;
}

auto bits_of(const std::optional<RayHit>& found) {
  const RayHit hit = found.value_or(RayHit{-1});
  return std::tuple(hit.distance, detail::to_point(hit.point), detail::to_point(hit.normal),
                    hit.triangle);
}

std::optional<RayHit> hit_without_a_tree(const std::vector<Corners>& triangles, const Ray& ray) {
  using namespace detail;
  const HalfLine line{to_point(ray.origin), with_unit_exponent(to_point(ray.direction))};
  std::pair best(infinity, no_index);
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    if (const auto found = first_parameter(line, engine_triangle(triangles[i])))
      best = std::min(best, {*found, i});
  }
  const auto [parameter, index] = best;
  const double speed = length(line.direction);
  if (index == no_index || parameter * speed > ray.max_distance) return std::nullopt;
  const Point backwards = Point{} - (1 / speed) * line.direction;
  if (parameter == 0) return RayHit{0, ray.origin, to_vec3(backwards), index};
  const Triangle corners = engine_triangle(triangles[index]);
  return RayHit{parameter * speed,
                to_vec3(point_within(corners, line.origin + parameter * line.direction)),
                to_vec3(facing_normal(corners, line.direction).value_or(backwards)), index};
}

TEST(RayPackets, GiveTheBitsOfALoopOverTheTriangles) {
  Random random(11);
  for (const TriangleMesh& mesh : awkward_meshes(random)) {
    for (const Pose& pose : awkward_poses(random)) {
      SCOPED_TRACE(testing::Message() << mesh.triangles.size() << " at " << pose(0, 3));
      const std::vector<Ray> rays = sensor_rays(pose, random);
      const std::vector<Corners> triangles = world_triangles(mesh, pose);
      std::vector<std::optional<RayHit>> expected;
      expected.reserve(rays.size());
      for (const Ray& ray : rays) expected.push_back(hit_without_a_tree(triangles, ray));
      const auto check = [&](const Model& model) {
        const auto hits = cast_ray_batch(model, pose, rays);
        for (std::size_t i = 0; i < rays.size(); ++i) {
          ASSERT_EQ(bits_of(hits[i]), bits_of(expected[i])) << i;
          ASSERT_EQ(bits_of(cast_ray(model, pose, rays[i])), bits_of(expected[i])) << i;
        }
      };
      for_each_tree_and_target(mesh, false, check);
      check(Model(transformed(mesh, -0.5)).refitted(mesh.vertices));
    }
  }
}

TEST(RayPackets, StartInsideASolidAsSingleRaysDo) {
  Random random(12);
  const Model solid =
      solid_of(together(cube_mesh(1, Vec3::Zero(), 4), cube_mesh(0.5, {0.5, 0, 0})));
  for (const Pose& pose : awkward_poses(random)) {
    const std::vector<Ray> rays = sensor_rays(pose, random);
    const auto hits = cast_ray_batch(solid, pose, rays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
      ASSERT_EQ(bits_of(hits[i]), bits_of(cast_ray(solid, pose, rays[i]))) << i;
      ASSERT_EQ(hits[i] && hits[i]->distance == 0, contains(solid, pose, rays[i].origin)) << i;
    }
  }
}

double distance_by_gjk(const Corners& corners, const Vec3& point) {
  using namespace detail;
  return distance(Convex(to_point(point)), identity_placement, Convex(engine_triangle(corners)),
                  identity_placement)
      .distance;
}

/// Corners, points of edges and of faces, and points from a hair to far away from those.
std::vector<Vec3> points_about(const std::vector<Corners>& triangles, Random& random) {
  std::vector<Vec3> points;
  for (int i = 0; i < 60; ++i) {
    const Corners& corners = triangles[random.integer(0, static_cast<int>(triangles.size()) - 1)];
    const Vec3 a(corners[0].data()), b(corners[1].data()), c(corners[2].data());
    const Vec3 on = i % 3 == 0 ? a : i % 3 == 1 ? Vec3((a + b) / 2) : Vec3((2 * a + b + c) / 4);
    const double gap = i % 5 == 0 ? 0 : std::pow(10, random.uniform(i % 2 == 0 ? -16 : -2, 3));
    points.emplace_back(on + gap * random.direction());
  }
  return points;
}

TEST(ClosestPoints, MatchALoopOverTheTriangles) {
  Random random(13);
  for (const TriangleMesh& unit_mesh : awkward_meshes(random)) {
    for (Pose pose : awkward_poses(random)) {
      const double scale = std::pow(0x1p60, random.integer(-2, 2));
      const TriangleMesh mesh = transformed(unit_mesh, scale);
      pose.translation() *= scale;
      SCOPED_TRACE(testing::Message() << mesh.triangles.size() << " at " << pose(0, 3));
      const std::vector<Corners> triangles = world_triangles(mesh, pose);
      std::vector<Vec3> points = points_about(
          world_triangles(unit_mesh, moved_to(pose.translation() * (1 / scale - 1)) * pose),
          random);
      for (Vec3& point : points) point *= scale;
      const std::vector<ClosestPoint> first = closest_point_batch(Model(mesh), pose, points);
      for (std::size_t i = 0; i < points.size(); ++i) {
        double least = detail::infinity;
        for (const Corners& corners : triangles)
          least = std::min(least, distance_by_gjk(corners, points[i]));
        const Corners& named = triangles.at(first[i].triangle);
        const double error =
            1e-11 * scale + 1e-14 * (points[i].norm() + Vec3(named[0].data()).norm());
        ASSERT_NEAR(first[i].distance, least, error) << i;
        ASSERT_EQ(first[i].distance == 0, least == 0) << i;
        ASSERT_NEAR((first[i].point - points[i]).norm(), first[i].distance, error) << i;
        ASSERT_LE(distance_by_gjk(named, first[i].point), error) << i;
      }
      const auto check = [&](const Model& model) {
        for (std::size_t i = 0; i < points.size(); ++i) {
          const ClosestPoint found = closest_point(model, pose, points[i]);
          ASSERT_NEAR(found.distance, first[i].distance, 1e-13 * (scale + points[i].norm())) << i;
          if (model.options().box_type == BoxType::aabb) continue;
          ASSERT_EQ(found.point, first[i].point) << i;
          ASSERT_EQ(found.triangle, first[i].triangle) << i;
        }
      };
      for_each_tree_and_target(mesh, false, check);
      check(Model(transformed(mesh, -0.5), with_boxes(BoxType::aabb)).refitted(mesh.vertices));
    }
  }
}

TEST(ClosestPoints, NameTheLowestTriangleAtASharedCorner) {
  const TriangleMesh mesh = samples::sphere(1, 6);
  const Pose pose = Random(14).pose(1);
  for_each_tree_and_target(mesh, false, [&](const Model& model) {
    for (std::uint32_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
      const auto lowest = std::ranges::find_if(mesh.triangles, [&](const auto& corners) {
        return std::ranges::count(corners, vertex) > 0;
      });
      const ClosestPoint found = closest_point(model, pose, pose * (3 * mesh.vertices[vertex]));
      ASSERT_EQ(found.triangle, lowest - mesh.triangles.begin());
      ASSERT_EQ(found.point, world_vertex(pose, mesh.vertices[vertex]));
    }
  });
}

}  // namespace
}  // namespace graze::test
