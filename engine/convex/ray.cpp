#include "convex/convex.hpp"
#include "convex/core.hpp"

namespace graze::detail {
namespace convex {
namespace {

// A ray that grazes a curved surface halves its way to the hit with each step. Others take a few.
constexpr int max_ray_steps = 128;

/// A ray with a unit direction, measured by length.
struct UnitRay {
  UnitRay(const Point& start, const Point& direction)
      : origin(start), along(unit_or_x(direction)), speed(dot(along, direction)) {}

  std::optional<ConvexRayHit> hit(double travel, const Point& normal, double max_parameter) const {
    const double parameter = travel / speed;
    if (parameter > max_parameter || parameter == infinity) return std::nullopt;
    return ConvexRayHit{parameter, Point{} + normal};
  }

  Point origin, along;
  double speed;
};

}  // namespace
}  // namespace convex

// Steps from each point to the support plane at the shape's nearest point, which is Newton's method
// on the distance. It cannot pass through a shape, however thin.
std::optional<ConvexRayHit> cast_ray(const Convex& shape, const Placement& placement,
                                     const Point& origin, const Point& direction,
                                     double max_parameter) {
  using namespace convex;
  if (shape.kind == CoreKind::column)
    return cast_ray(shape.column, placement, origin, direction, max_parameter);
  const UnitRay ray(origin, direction);
  const Core core(shape, placement);
  // Relative to the shape, so that the points along the ray are not rounded to the world's grid.
  Placement centred = placement;
  centred.translation = {};
  const Point start = ray.origin - placement.translation;
  const double farthest = norm1(core.centre - ray.origin) + 3 * core.reach + 2 * shape.rounding;
  const double touch = 16 * epsilon * (farthest + core.eccentricity);
  const double last = std::min(farthest, max_parameter * ray.speed) + touch;
  if (contains(shape, placement, origin)) return ray.hit(0, -ray.along, max_parameter);

  WarmStart warm;
  double travel = 0;
  Point normal = -ray.along;
  for (int step = 0; step < max_ray_steps; ++step) {
    Convex point(start + travel * ray.along);
    // Any rounding at all spares a hit on a polytope the exact test.
    point.rounding = std::numeric_limits<double>::min();
    const ConvexSeparation gap = signed_distance(shape, centred, point, identity_placement, &warm);
    const Point outward = gap.normal;
    const double approach = -dot(outward, ray.along);
    if (gap.distance <= touch && step > 0) {
      // On a curved surface the normal here is the better one. At an edge it may be another face's.
      if (dot(outward, normal) > 1 - 1e-6) normal = outward;
      break;
    }
    if (approach <= 0) return std::nullopt;
    travel += std::max(gap.distance, 0.0) / approach;
    if (travel > last) return std::nullopt;
    normal = outward;
  }
  return ray.hit(travel, normal, max_parameter);
}

std::optional<ConvexRayHit> cast_ray(const PlacedHalfSpace& shape, const Point& origin,
                                     const Point& direction, double max_parameter) {
  using namespace convex;
  const UnitRay ray(origin, direction);
  const double height = shape.height(origin);
  if (height <= 0) return ray.hit(0, -ray.along, max_parameter);
  const Point& normal = shape.normal();
  const double approach = -dot(normal, ray.along);
  if (approach <= 0) return std::nullopt;
  return ray.hit(height / approach, normal, max_parameter);
}

}  // namespace graze::detail
