#pragma once

#include <cmath>

#include "base/point.hpp"

namespace graze::detail {

/// The unit vector along `v`, however short that is. Zero stays zero.
inline Point normalised(Point v) {
  double square = dot(v, v);
  // A recursive call would not be inlined.
  while (!(square > 0x1p-900)) [[unlikely]] {
      if (!(norm1(v) > 0)) return v;
      v = 0x1p500 * v;
      square = dot(v, v);
    }
  return (1 / std::sqrt(square)) * v;
}

/// For a vector of moderate length. It divides where `normalised` multiplies, and so rounds less.
inline Point unit(const Point& v) { return v / length(v); }

/// `unit` for a vector of any length. Zero gives the x axis.
inline Point unit_or_x(const Point& v) {
  const double largest = max_norm(v);
  return largest > 0 ? unit(v / largest) : Point{1, 0, 0};
}

/// The power of two that brings a length near 1, or as near as a double can.
inline double unit_scale(double size) {
  return size > 0 ? std::ldexp(1.0, std::min(-std::ilogb(size), 1000)) : 1;
}

/// Two unit vectors at right angles to each other and to a unit normal.
inline std::array<Point, 2> tangents(const Point& n) {
  const double sign = std::copysign(1.0, n.z);
  const double a = -1 / (sign + n.z);
  const double b = n.x * n.y * a;
  return {{{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}}};
}

}  // namespace graze::detail
