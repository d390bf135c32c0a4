#pragma once

#include "base/point.hpp"

namespace graze::detail {

/// `sum + weight * v v'`.
inline Matrix plus_square(const Matrix& sum, double weight, const Point& v) {
  return {sum[0] + (weight * v[0]) * v, sum[1] + (weight * v[1]) * v, sum[2] + (weight * v[2]) * v};
}

inline Matrix scaled(double factor, const Matrix& m) {
  return {factor * m[0], factor * m[1], factor * m[2]};
}

}  // namespace graze::detail
