#pragma once

// Convex pieces of triangles, and the planes that cut them.

#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "base/direction.hpp"
#include "base/matrix.hpp"

namespace graze::detail::clash {

/// Unit vectors at right angles.
using Frame = Matrix;

/// The first axis lies along `along`, and the first two span `across`. Either may be zero.
Frame frame_spanning(const Point& along, const Point& across);

struct Plane {
  double height(const Point& point) const { return dot(normal, point) - offset; }

  Point normal;
  double offset;
};

/// The points within `half[i]` of the centre along each axis.
struct TurnedBox {
  Point center{};
  Frame axes{};
  Point half{};
};

/// The corners in order. It may be collapsed to a segment or a point.
using Polygon = std::vector<Point>;

/// The mean of the corners.
Point middle_of(const Polygon& polygon);

TurnedBox box_around(const Polygon& polygon);

/// Whether some of the polygon is on or below all the planes.
bool reaches_below(const Polygon& polygon, std::span<const Plane> planes);

/// Leaves in `polygon` what is on or below the plane, and returns the rest. Either may be empty.
Polygon cut_off(Polygon& polygon, const Plane& plane);

}  // namespace graze::detail::clash
