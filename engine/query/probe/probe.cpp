#include "graze/probe.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <string>
#include <string_view>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "graze/error.hpp"
#include "query/batch.hpp"
#include "query/probe/mesh_point.hpp"
#include "query/probe/mesh_rays.hpp"
#include "query/probe/point_distance.hpp"
#include "query/probe/ray_cast.hpp"
#include "query/solid.hpp"

namespace graze {
namespace detail {
namespace {

[[noreturn]] void refuse_probe(std::string_view part, std::string_view name,
                               std::string_view fault) {
  throw Error(ErrorCode::invalid_argument, std::string(part).append(name).append(fault));
}

bool is_finite_point(const Point& p) {
  return std::isfinite(p[0]) && std::isfinite(p[1]) && std::isfinite(p[2]);
}

bool has_fair_coordinates(const Point& p) {
  return std::abs(p.x) <= max_coordinate && std::abs(p.y) <= max_coordinate &&
         std::abs(p.z) <= max_coordinate;
}

[[noreturn]] void refuse_point(const Point& point, std::string_view name, std::string_view part) {
  if (!is_finite_point(point)) refuse_probe(part, name, " is not finite");
  std::ostringstream fault;
  fault << " has a coordinate beyond " << max_coordinate;
  refuse_probe(part, name, fault.str());
}

inline Point checked_point(const Vec3& given, std::string_view name) {
  const Point point = to_point(given);
  if (!has_fair_coordinates(point)) refuse_point(point, name, "");
  return point;
}

[[noreturn]] void refuse_ray(const Ray& ray, std::string_view name) {
  const Point direction = to_point(ray.direction);
  if (!is_finite_point(direction)) refuse_probe("the direction of ", name, " is not finite");
  if (direction == Point{}) refuse_probe("the direction of ", name, " is zero");
  if (!(ray.max_distance >= 0)) {
    refuse_probe("the maximum distance of ", name,
                 ray.max_distance < 0 ? " is negative" : " is not a number");
  }
  refuse_point(to_point(ray.origin), name, "the origin of ");
}

[[gnu::always_inline]] inline HalfLine line_of(const Ray& ray, std::string_view name) {
  const Point origin = to_point(ray.origin), direction = to_point(ray.direction);
  if (!(is_finite_point(direction) && max_norm(direction) > 0 && ray.max_distance >= 0 &&
        has_fair_coordinates(origin)))
    refuse_ray(ray, name);
  return {origin, with_unit_exponent(direction)};
}

/// As a ball of no size, a point gets just the answers of the pair queries.
struct PointShape {
  explicit PointShape(const Point& point) { pose.translation() = to_vec3(point); }

  Sphere ball{0};
  Pose pose = Pose::Identity();
};

std::optional<RayHit> hit_on(const Operand& shape, const Ray& ray) {
  const KeptSubnormals kept;
  return first_hit(shape, checked_ray(ray, "the ray"), ray.max_distance);
}

ClosestPoint closest_on_model(const PlacedModel& model, const Point& point) {
  const KeptSubnormals kept;
  // A point within a solid has a triangle only if it is on one.
  const bool is_inside = model.data.options.solid && model_contains(model, point);
  const Nearest found =
      is_inside
          ? nearest_on_surface(PlacedConvex{Convex(point), identity_placement}, model, {{0, 0}})
          : nearest_to_point(point, model);
  const double gap = found.separation.distance;
  if (is_inside && gap > 0) return {0, to_vec3(point)};
  return {gap, to_vec3(gap > 0 ? found.separation.point_b : point),
          model.data.public_index(found.triangles[1])};
}

/// Each packet is a run of the rays, which are often neighbours.
std::vector<std::optional<RayHit>> cast_in_packets(const PlacedModel& model,
                                                   std::span<const Ray> rays) {
  std::vector<std::optional<RayHit>> hits(rays.size());
  const auto cast_packet = [&](std::size_t packet) {
    const KeptSubnormals kept;
    const std::size_t begin = packet * rays_in_a_packet;
    const std::size_t count = std::min(rays_in_a_packet, rays.size() - begin);
    std::array<HalfLine, rays_in_a_packet> lines;
    std::array<double, rays_in_a_packet> max_distances;
    for (std::size_t i = 0; i < count; ++i) {
      __builtin_prefetch(&rays[std::min(begin + i + rays_in_a_packet, rays.size() - 1)]);
      lines[i] = line_of(rays[begin + i], "the ray");
      max_distances[i] = rays[begin + i].max_distance;
    }
    first_hits_on_mesh(model, std::span(lines).first(count), max_distances.data(), &hits[begin]);
  };
  try {
    for_each_index((rays.size() + rays_in_a_packet - 1) / rays_in_a_packet, 1, cast_packet);
  } catch (const Error&) {
    for (std::size_t i = 0; i < rays.size(); ++i) checked_ray(rays[i], element_name("rays", i));
    throw;
  }
  return hits;
}

template <class Result, class Query>
std::vector<Result> for_each_point(const Pose& pose, std::span<const Vec3> points,
                                   const Query& query) {
  checked_placement(pose, "the pose");
  return run_queries<Result>(
      points.size(), [&](std::size_t i) { return query(points[i]); },
      [&](std::size_t i) { checked_point(points[i], element_name("points", i)); });
}

}  // namespace

HalfLine checked_ray(const Ray& ray, std::string_view name) { return line_of(ray, name); }

}  // namespace detail

std::optional<RayHit> cast_ray(ShapeRef shape, const Pose& pose, const Ray& ray) {
  const auto* model = shape.get_if<Model>();
  if (model == nullptr) return detail::hit_on({shape, pose, "the pose"}, ray);
  const detail::KeptSubnormals kept;
  const detail::Placement placement = detail::checked_placement(pose, "the pose");
  return detail::first_hit_on_mesh({detail::ModelData::of(*model), placement},
                                   detail::line_of(ray, "the ray"), ray.max_distance);
}

ClosestPoint closest_point(ShapeRef shape, const Pose& pose, const Vec3& point) {
  const detail::Placement placement = detail::checked_placement(pose, "the pose");
  const detail::Point checked = detail::checked_point(point, "the point");
  if (const auto* model = shape.get_if<Model>())
    return detail::closest_on_model({detail::ModelData::of(*model), placement}, checked);
  const detail::PointShape probe(checked);
  const Separation found = distance(probe.ball, probe.pose, shape, pose);
  return {found.distance, found.distance > 0 ? found.point_b : point, found.triangle_b,
          found.part_b};
}

PointDistance signed_distance(ShapeRef shape, const Pose& pose, const Vec3& point) {
  const detail::KeptSubnormals kept;
  const detail::Operand placed(shape, pose, "the pose");
  return detail::point_distance(placed, detail::checked_point(point, "the point"));
}

bool contains(ShapeRef shape, const Pose& pose, const Vec3& point) {
  const detail::KeptSubnormals kept;
  const detail::Placement placement = detail::checked_placement(pose, "the pose");
  const detail::Point checked = detail::checked_point(point, "the point");
  if (const auto* model = shape.get_if<Model>())
    return detail::model_contains({detail::ModelData::of(*model), placement}, checked);
  const detail::PointShape probe(checked);
  return intersects(probe.ball, probe.pose, shape, pose);
}

std::vector<std::optional<RayHit>> cast_ray_batch(ShapeRef shape, const Pose& pose,
                                                  std::span<const Ray> rays) {
  const detail::Operand placed(shape, pose, "the pose");
  if (const auto* model = shape.get_if<Model>())
    return detail::cast_in_packets({detail::ModelData::of(*model), placed.placement}, rays);
  return detail::run_queries<std::optional<RayHit>>(
      rays.size(), [&](std::size_t i) { return detail::hit_on(placed, rays[i]); },
      [&](std::size_t i) { detail::checked_ray(rays[i], detail::element_name("rays", i)); });
}

std::vector<ClosestPoint> closest_point_batch(ShapeRef shape, const Pose& pose,
                                              std::span<const Vec3> points) {
  return detail::for_each_point<ClosestPoint>(
      pose, points, [&](const Vec3& point) { return closest_point(shape, pose, point); });
}

std::vector<PointDistance> signed_distance_batch(ShapeRef shape, const Pose& pose,
                                                 std::span<const Vec3> points) {
  return detail::for_each_point<PointDistance>(
      pose, points, [&](const Vec3& point) { return signed_distance(shape, pose, point); });
}

std::vector<bool> contains_batch(ShapeRef shape, const Pose& pose, std::span<const Vec3> points) {
  return detail::for_each_point<bool>(
      pose, points, [&](const Vec3& point) { return contains(shape, pose, point); });
}

}  // namespace graze
