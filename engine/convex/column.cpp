#include "convex/column.hpp"

#include <algorithm>

#include "base/direction.hpp"
#include "convex/convex.hpp"

namespace graze::detail {
namespace {

/// The stretch of a ray that lies behind each of some planes.
class ClippedRay {
 public:
  ClippedRay(const Point& origin, const Point& direction)
      : origin_(origin), direction_(direction) {}

  /// Two columns that share a plane give it opposite normals and one point, and so get one
  /// crossing.
  void keep_behind(const Point& outward, const Point& on_plane) {
    const double height = dot(outward, origin_ - on_plane);
    const double rate = dot(outward, direction_);
    if (rate == 0) {
      if (height > 0) exit = -infinity;
      return;
    }
    const double crossing = -height / rate;
    if (rate > 0) {
      exit = std::min(exit, crossing);
    } else if (crossing >= entry) {
      is_on_edge = crossing == entry;
      entry = crossing;
      normal = outward;
    }
  }

  double entry = 0, exit = infinity;
  Point normal{};           // Of the face at `entry`.
  bool is_on_edge = false;  // Two faces are entered at once.

 private:
  Point origin_, direction_;
};

/// The transpose undoes a rotation only to within its skew. A second step squares that error.
Point truly_unrotated(const Placement& placement, const Point& world) {
  const Point rough = placement.unrotated(world);
  return rough + placement.unrotated(world - placement.rotated(rough));
}

}  // namespace

Point Column::support(const Point& direction) const {
  if (is_box) return {x[direction.x > 0], y[direction.y > 0], direction.z > 0 ? top[0] : floor};
  const bool is_up = direction.z > 0;
  Point best{x[0], y[0], is_up ? top[0] : floor};
  for (const Point& corner :
       {Point{x[1], y[0], is_up ? top[1] : floor}, Point{x[1], y[1], is_up ? top[2] : floor}}) {
    if (dot(corner - best, direction) > 0) best = corner;
  }
  return best;
}

Bounds Column::bounds() const {
  return {{std::min(x[0], x[1]), std::min(y[0], y[1]), floor},
          {std::max(x[0], x[1]), std::max(y[0], y[1]), std::max({top[0], top[1], top[2]})}};
}

std::optional<ConvexRayHit> cast_ray(const Column& column, const Placement& placement,
                                     const Point& origin, const Point& direction,
                                     double max_parameter) {
  const auto& [x, y, top, floor, is_box] = column;
  const Point start = truly_unrotated(placement, origin - placement.translation);
  const Point along = truly_unrotated(placement, direction);
  const double way = x[1] >= x[0] ? 1 : -1;
  const Point corner{x[1], y[0], top[1]};
  const Point up =
      is_box ? Point{0, 0, 1}
             : unit_or_x({(top[0] - top[1]) / (x[1] - x[0]), (top[1] - top[2]) / (y[1] - y[0]), 1});
  ClippedRay ray(start, along);
  ray.keep_behind(up, corner);
  ray.keep_behind({0, 0, -1}, {0, 0, floor});
  ray.keep_behind({way, 0, 0}, corner);
  ray.keep_behind({0, -way, 0}, corner);
  if (is_box) {
    ray.keep_behind({-1, 0, 0}, {x[0], 0, 0});
    ray.keep_behind({0, 1, 0}, {0, y[1], 0});
  } else {
    ray.keep_behind({y[0] - y[1], x[1] - x[0], 0}, {(x[0] + x[1]) / 2, (y[0] + y[1]) / 2, 0});
  }
  if (ray.entry > ray.exit || ray.entry > max_parameter || ray.entry == infinity)
    return std::nullopt;
  if (ray.entry == 0) return ConvexRayHit{0, Point{} - unit_or_x(direction)};

  // A neighbour that is entered through a face alone comes first.
  if (is_box && ray.is_on_edge) ray.entry *= 1 + 2 * epsilon;
  // Rounding may take a ray over one sloping top and just under the next.
  const double rounding = 0x1p-46 * (norm1(start) + norm1(corner));
  if (!is_box && dot(up, along) < 0 && dot(up, corner - (start + ray.entry * along)) <= rounding)
    ray.normal = up;
  return ConvexRayHit{ray.entry, Point{} + unit_or_x(placement.rotated(ray.normal))};
}

}  // namespace graze::detail
