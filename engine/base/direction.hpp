#pragma once

#include <cmath>

#include "base/point.hpp"

namespace graze::detail {

inline double length(const Point& v) { return std::sqrt(dot(v, v)); }

/// The unit vector along `v`, however short that is. Zero stays zero.
inline Point normalised(const Point& v) {
  const double square = dot(v, v);
  if (square > 0x1p-900) return (1 / std::sqrt(square)) * v;
  return norm1(v) > 0 ? normalised(0x1p500 * v) : v;
}

inline Placement shifted(Placement placement, const Point& shift) {
  placement.translation = placement.translation + shift;
  return placement;
}

}  // namespace graze::detail
