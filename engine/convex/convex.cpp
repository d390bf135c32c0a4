#include "convex/convex.hpp"

#include "convex/core.hpp"

namespace graze::detail {
namespace convex {
namespace {

/// `direction` is a unit vector. A polytope gives one of its vertices, unrounded.
Point local_core_support(const Convex& shape, const Point& direction) {
  if (shape.kind <= CoreKind::triangle) {
    const auto height = [&](const Point& p) { return dot(p, direction); };
    return *std::ranges::max_element(shape.corners, {}, height);
  }
  if (shape.kind == CoreKind::hull) {
    return shape.hull->points[shape.hull->table.farthest(direction)];
  }
  if (shape.kind == CoreKind::column) return shape.column.support(direction);
  if (shape.kind == CoreKind::custom) return shape.custom->support(direction);
  const Point half = shape.half_size;
  if (shape.kind == CoreKind::box) return with_signs(half, direction);
  if (shape.kind == CoreKind::cylinder) return cylinder_support(half, direction);
  if (shape.kind == CoreKind::cone) return cone_support(half, direction);
  return product(half, unit_or_x(product(half, direction)));
}

Bounds core_bounds(const Convex& shape) {
  if (shape.kind == CoreKind::hull) return shape.hull->bounds;
  if (shape.kind == CoreKind::custom) return shape.custom->bounds;
  if (shape.kind == CoreKind::column) return shape.column.bounds();
  if (shape.kind > CoreKind::triangle) return {-shape.half_size, shape.half_size};
  const auto& [p, q, r] = shape.corners;
  return {lesser(lesser(p, q), r), greater(greater(p, q), r)};
}

}  // namespace

Point centre_of(const Convex& shape, const Placement& placement) {
  return Core(shape, placement).centre;
}

}  // namespace convex

Point Convex::support(const Point& direction) const {
  using namespace convex;
  const Point along = unit_or_x(direction);
  return local_core_support(*this, along) + rounding * along;
}

Bounds Convex::bounds() const {
  using namespace convex;
  const Bounds inner = core_bounds(*this);
  const Point margin{rounding, rounding, rounding};
  return {inner.min - margin, inner.max + margin};
}

double Convex::size() const {
  using namespace convex;
  const Bounds box = bounds();
  const Point diagonal = box.max - box.min;
  return dot(diagonal, unit_or_x(diagonal));
}

Point support(const Convex& shape, const Placement& placement, const Point& direction) {
  using namespace convex;
  const Point along = unit_or_x(direction);
  const Point local = local_core_support(shape, axes_of(placement).transposed_times(along));
  return placement.to_world(local) + shape.rounding * along;
}

}  // namespace graze::detail
