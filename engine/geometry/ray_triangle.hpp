#pragma once

// Rays against closed triangles, which may be collapsed. Every yes or no is exact.

#include <bit>
#include <cstdint>
#include <optional>

#include "base/point.hpp"

namespace graze::detail {

/// The points `origin + parameter * direction`, for parameters from 0 up. The largest magnitude in
/// `direction` is between 1 and 2.
struct HalfLine {
  Point origin, direction;
};

/// `with_unit_exponent`, where the factor may not fit in a double.
Point with_extreme_exponent_removed(const Point& v);

/// `v` is finite and not zero. The factor is a power of two, so the direction is kept.
inline Point with_unit_exponent(const Point& v) {
  const double largest = max_norm(v);
  // For unit vectors, the usual case, nothing then waits for the factor.
  if (largest >= 0.5 && largest < 1) return v + v;
  constexpr std::uint64_t bias = 1023;
  const std::uint64_t exponent = std::bit_cast<std::uint64_t>(largest) >> 52;
  if (exponent == 0 || exponent >= 2 * bias) [[unlikely]]
    return with_extreme_exponent_removed(v);
  return std::bit_cast<double>((2 * bias - exponent) << 52) * v;
}

/// A value in doubles is used if it is at least this share of the sum of its terms' magnitudes.
inline constexpr double least_accurate_share = 0x1p-8;

/// The largest relative error of `first_parameter`.
inline constexpr double ray_parameter_error = 0x1p-40;

/// Where the ray first meets the triangle. Triangles give the same bits for a hit on a corner or an
/// edge that they share, and so do copies of one triangle.
std::optional<double> first_parameter(const HalfLine& ray, const Triangle& triangle);

/// The same, where the ray's line is known to pass through the triangle, clear of its edges.
std::optional<double> piercing_parameter(const HalfLine& ray, const Triangle& triangle);

/// The nearest point of the triangle's bounds. This puts a point that was computed on a face along
/// the axes exactly in its plane.
inline Point point_within(const Triangle& triangle, const Point& point) {
  const auto& [a, b, c] = triangle;
  return lesser(greater(point, lesser(lesser(a, b), c)), greater(greater(c, b), a));
}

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
