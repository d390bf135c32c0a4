#pragma once

#include <cstddef>
#include <optional>

#include "base/bounds.hpp"
#include "base/placement.hpp"

namespace graze::detail {

struct ConvexRayHit;

/// A piece of a grid: an upright prism with a level floor, on a rectangle or on half of one. It
/// holds the coordinates of its corners, and no centre and size, so that neighbours share their
/// faces to the last bit and nothing slips between them.
struct Column {
  static Column box(const Point& low, const Point& high) {
    return {{low.x, high.x}, {low.y, high.y}, {high.z, high.z, high.z}, low.z, true};
  }

  std::size_t vertex_count() const { return is_box ? 8 : 6; }
  Point vertex(std::size_t index) const {
    const std::size_t corner = index / 2;
    return {x[corner == 1 || corner == 2], y[corner >= 2], index % 2 ? top[corner % 3] : floor};
  }

  /// A farthest vertex along a direction.
  Point support(const Point& direction) const;
  Bounds bounds() const;

  // It stands on the corners (x0, y0), (x1, y0) and (x1, y1), and a box also on (x0, y1).
  double x[2], y[2];
  double top[3];  // Over those corners. None is below the floor.
  double floor;
  bool is_box;
};

/// As for any convex shape. Where a ray meets the seam between two columns, the first of their hits
/// has the normal of the surface that they share, and not that of a face between them.
std::optional<ConvexRayHit> cast_ray(const Column& column, const Placement& placement,
                                     const Point& origin, const Point& direction,
                                     double max_parameter);

}  // namespace graze::detail
