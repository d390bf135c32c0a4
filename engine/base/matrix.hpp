#pragma once

#include "base/point.hpp"

namespace graze::detail {

/// Three rows.
using Matrix = std::array<Point, 3>;

inline Point times(const Matrix& m, const Point& v) {
  return {dot(m[0], v), dot(m[1], v), dot(m[2], v)};
}

inline Point transposed_times(const Matrix& m, const Point& v) {
  return v.x * m[0] + v.y * m[1] + v.z * m[2];
}

/// `sum + weight * v v'`.
inline Matrix plus_square(const Matrix& sum, double weight, const Point& v) {
  return {sum[0] + (weight * v[0]) * v, sum[1] + (weight * v[1]) * v, sum[2] + (weight * v[2]) * v};
}

inline Matrix scaled(double factor, const Matrix& m) {
  return {factor * m[0], factor * m[1], factor * m[2]};
}

}  // namespace graze::detail
