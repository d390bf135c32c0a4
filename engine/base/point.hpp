#pragma once

#include <array>
#include <cmath>

namespace graze::detail {

// Exact and vector code keep clear of Eigen: its template instances are shared with the user's
// program, which may be compiled to fuse or reorder their arithmetic.
using Point = std::array<double, 3>;
using Triangle = std::array<Point, 3>;

inline Point operator+(const Point& a, const Point& b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
}
inline Point operator-(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
inline Point operator*(double factor, const Point& p) {
  return {factor * p[0], factor * p[1], factor * p[2]};
}
inline double dot(const Point& a, const Point& b) {
  return (a[0] * b[0] + a[1] * b[1]) + a[2] * b[2];
}
inline double norm1(const Point& p) { return std::abs(p[0]) + std::abs(p[1]) + std::abs(p[2]); }
inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// Three rows.
using Matrix = std::array<Point, 3>;

inline Point times(const Matrix& m, const Point& v) {
  return {dot(m[0], v), dot(m[1], v), dot(m[2], v)};
}

inline Point transposed_times(const Matrix& m, const Point& v) {
  return v[0] * m[0] + v[1] * m[1] + v[2] * m[2];
}

/// A pose as plain numbers.
struct Placement {
  Matrix rotation;
  Point translation;
  double skew = 0;  // The largest magnitude in R'R - I.

  /// The formula that defines a world-frame vertex, and with it every exact answer.
  Point to_world(const Point& local) const { return rotated(local) + translation; }

  /// The inverse of `to_world`, to within the skew.
  Point to_local(const Point& world) const { return unrotated(world - translation); }

  Point rotated(const Point& v) const { return times(rotation, v); }
  Point unrotated(const Point& v) const { return transposed_times(rotation, v); }

  Triangle to_world(const Triangle& local) const {
    return {to_world(local[0]), to_world(local[1]), to_world(local[2])};
  }
};

inline constexpr Placement identity_placement{{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0, 0, 0}};

}  // namespace graze::detail
