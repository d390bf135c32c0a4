#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/direction.hpp"
#include "base/placement.hpp"

namespace graze::detail::convex {

/// Keeps a divisor from zero. It is far below the square of any length that counts in a `Pair`.
inline constexpr double negligible = 0x1p-900;

/// `numerator / denominator` kept within `[low, 1]`. The denominator may be zero, but not negative.
inline double clamped_ratio(double numerator, double denominator, double low = 0) {
  return std::min(std::max(numerator / (denominator + negligible), low), 1.0);
}

/// A cross product that keeps its relative accuracy when the terms cancel.
Point compensated_cross(const Point& u, const Point& v);

/// A cross product whose direction is right to 1e-12, however thin the angle.
inline Point stable_cross(const Point& u, const Point& v) {
  const Point plain = cross(u, v);
  if (squared(plain) < 1e-6 * squared(u) * squared(v)) [[unlikely]] {
    return compensated_cross(u, v);
  }
  return plain;
}

/// The columns of a matrix.
struct Axes {
  Point x, y, z;

  Point operator*(const Point& v) const { return v.x * x + v.y * y + v.z * z; }
  Point transposed_times(const Point& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

inline Axes axes_of(const Placement& placement) {
  const auto& r = placement.rotation;
  return {{r[0][0], r[1][0], r[2][0]}, {r[0][1], r[1][1], r[2][1]}, {r[0][2], r[1][2], r[2][2]}};
}

/// The weights of a triangle's corners in its point nearest the origin. It may be degenerate.
Point nearest_weights(const Axes& corners);

}  // namespace graze::detail::convex
