#pragma once

// Rays against closed triangles, which may be collapsed. Every yes or no is exact.

#include <optional>

#include "base/point.hpp"

namespace graze::detail {

/// The points `origin + parameter * direction`, for parameters from 0 up. The largest magnitude in
/// `direction` is between 1 and 2.
struct HalfLine {
  Point origin, direction;
};

/// `v` is finite and not zero. The factor is a power of two, so the direction is kept.
Point with_unit_exponent(const Point& v);

/// The largest relative error of `first_parameter`.
inline constexpr double ray_parameter_error = 0x1p-40;

/// Where the ray first meets the triangle. Triangles give the same bits for a hit on a corner or an
/// edge that they share, and so do copies of one triangle.
std::optional<double> first_parameter(const HalfLine& ray, const Triangle& triangle);

/// The triangle's unit normal on the side that `direction` comes from. A triangle that is seen
/// edge-on, or is collapsed, has none.
std::optional<Point> facing_normal(const Triangle& triangle, const Point& direction);

/// What a triangle adds to the winding number of a point.
struct Crossing {
  bool holds_point;
  int sign;  // 1 or -1 if a ray along +x leaves or enters through it, or else 0.
};

/// The ray is moved by (0, e, e^2) for a vanishing e, so it meets no edge and no corner.
Crossing crossing_along_x(const Point& point, const Triangle& triangle);

}  // namespace graze::detail
