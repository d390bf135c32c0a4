#include "graze/probe.hpp"

#include <cmath>
#include <sstream>
#include <string>
#include <string_view>

#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "graze/error.hpp"
#include "query/batch.hpp"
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

Point checked_point(const Vec3& given, std::string_view name, std::string_view part = "") {
  const Point point = to_point(given);
  if (std::abs(point[0]) <= max_coordinate && std::abs(point[1]) <= max_coordinate &&
      std::abs(point[2]) <= max_coordinate)
    return point;
  if (!is_finite_point(point)) refuse_probe(part, name, " is not finite");
  std::ostringstream fault;
  fault << " has a coordinate beyond " << max_coordinate;
  refuse_probe(part, name, fault.str());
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

template <class Result, class Query>
std::vector<Result> for_each_point(const Pose& pose, std::span<const Vec3> points,
                                   const Query& query) {
  checked_placement(pose, "the pose");
  return run_queries<Result>(
      points.size(), [&](std::size_t i) { return query(points[i]); },
      [&](std::size_t i) { checked_point(points[i], element_name("points", i)); });
}

}  // namespace

HalfLine checked_ray(const Ray& ray, std::string_view name) {
  const Point direction = to_point(ray.direction);
  if (!is_finite_point(direction)) refuse_probe("the direction of ", name, " is not finite");
  if (direction == Point{}) refuse_probe("the direction of ", name, " is zero");
  if (!(ray.max_distance >= 0)) {
    refuse_probe("the maximum distance of ", name,
                 ray.max_distance < 0 ? " is negative" : " is not a number");
  }
  return {checked_point(ray.origin, name, "the origin of "), with_unit_exponent(direction)};
}

}  // namespace detail

std::optional<RayHit> cast_ray(ShapeRef shape, const Pose& pose, const Ray& ray) {
  return detail::hit_on({shape, pose, "the pose"}, ray);
}

ClosestPoint closest_point(ShapeRef shape, const Pose& pose, const Vec3& point) {
  detail::checked_placement(pose, "the pose");
  const detail::PointShape probe(detail::checked_point(point, "the point"));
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
