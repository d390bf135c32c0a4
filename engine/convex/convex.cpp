#include "convex/convex.hpp"

#include "convex/core.hpp"

namespace graze::detail {
namespace convex {
namespace {

/// `direction` is a unit vector. A polytope gives one of its vertices, unrounded.
Vector local_core_support(const Convex& shape, const Vector& direction) {
  if (shape.kind <= CoreKind::triangle) {
    const auto height = [&](const Point& p) { return dot(to_vector(p), direction); };
    return to_vector(*std::ranges::max_element(shape.corners, {}, height));
  }
  if (shape.kind == CoreKind::hull) {
    return to_vector(shape.hull->points[shape.hull->table.farthest(direction)]);
  }
  if (shape.kind == CoreKind::custom) return shape.custom->support(direction);
  const Vector half = to_vector(shape.half_size);
  if (shape.kind == CoreKind::box) return with_signs(half, direction);
  if (shape.kind == CoreKind::cylinder) return cylinder_support(half, direction);
  if (shape.kind == CoreKind::cone) return cone_support(half, direction);
  return times(half, unit_or_x(times(half, direction)));
}

LocalBounds core_bounds(const Convex& shape) {
  if (shape.kind == CoreKind::hull) return shape.hull->bounds;
  if (shape.kind == CoreKind::custom) return shape.custom->bounds;
  if (shape.kind > CoreKind::triangle)
    return {as_point(-to_vector(shape.half_size)), shape.half_size};
  return bounds_of(shape.corners);
}

}  // namespace

Point centre_of(const Convex& shape, const Placement& placement) {
  return as_point(Core(shape, placement).centre);
}

}  // namespace convex

Point Convex::support(const Point& direction) const {
  using namespace convex;
  const Vector along = unit_or_x(to_vector(direction));
  return as_point(local_core_support(*this, along) + rounding * along);
}

LocalBounds Convex::bounds() const {
  using namespace convex;
  const LocalBounds inner = core_bounds(*this);
  const Vector margin{rounding, rounding, rounding};
  return {as_point(to_vector(inner.min) - margin), as_point(to_vector(inner.max) + margin)};
}

double Convex::size() const {
  using namespace convex;
  const LocalBounds box = bounds();
  const Vector diagonal = to_vector(box.max) - to_vector(box.min);
  return dot(diagonal, unit_or_x(diagonal));
}

Point support(const Convex& shape, const Placement& placement, const Point& direction) {
  using namespace convex;
  const Vector along = unit_or_x(to_vector(direction));
  const Vector local = local_core_support(shape, axes_of(placement).transposed_times(along));
  return as_point(to_vector(placement.to_world(as_point(local))) + shape.rounding * along);
}

}  // namespace graze::detail
