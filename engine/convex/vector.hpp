#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/point.hpp"

namespace graze::detail::convex {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();
inline constexpr double infinity = std::numeric_limits<double>::infinity();
/// Keeps a divisor from zero. It is far below the square of any length that counts in a `Pair`.
inline constexpr double negligible = 0x1p-900;

struct Vector {
  Vector() = default;
  constexpr Vector(double along_x, double along_y, double along_z)
      : x(along_x), y(along_y), z(along_z) {}

  // A default copy moves 16 bytes at once, which stalls on coordinates that were just stored.
  constexpr Vector(const Vector& other) : Vector(other.x, other.y, other.z) {}
  constexpr Vector& operator=(const Vector& other) {
    x = other.x;
    y = other.y;
    z = other.z;
    return *this;
  }

  double x, y, z;
};

inline Vector to_vector(const Point& p) { return {p[0], p[1], p[2]}; }
inline Point as_point(const Vector& v) { return {v.x, v.y, v.z}; }

inline Vector operator-(const Vector& v) { return {-v.x, -v.y, -v.z}; }
inline Vector operator+(const Vector& u, const Vector& v) {
  return {u.x + v.x, u.y + v.y, u.z + v.z};
}
inline Vector operator-(const Vector& u, const Vector& v) {
  return {u.x - v.x, u.y - v.y, u.z - v.z};
}
inline Vector operator*(double s, const Vector& v) { return {s * v.x, s * v.y, s * v.z}; }
inline Vector operator/(const Vector& v, double s) { return {v.x / s, v.y / s, v.z / s}; }

/// Coordinate by coordinate.
inline Vector times(const Vector& u, const Vector& v) { return {u.x * v.x, u.y * v.y, u.z * v.z}; }
inline Vector magnitudes(const Vector& v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }
inline Vector with_signs(const Vector& v, const Vector& signs) {
  return {std::copysign(v.x, signs.x), std::copysign(v.y, signs.y), std::copysign(v.z, signs.z)};
}

inline double dot(const Vector& u, const Vector& v) { return u.x * v.x + u.y * v.y + u.z * v.z; }
inline Vector cross(const Vector& u, const Vector& v) {
  return {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

inline double squared(const Vector& v) { return dot(v, v); }
inline double length(const Vector& v) { return std::sqrt(squared(v)); }
inline double sum_norm(const Vector& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); }
inline double max_norm(const Vector& v) {
  return std::max(std::max(std::abs(v.x), std::abs(v.y)), std::abs(v.z));
}

inline Vector unit(const Vector& v) { return v / length(v); }

/// `unit` for a vector of any length. Zero gives the x axis.
inline Vector unit_or_x(const Vector& v) {
  const double largest = max_norm(v);
  return largest > 0 ? unit(v / largest) : Vector{1, 0, 0};
}

/// The power of two that brings a length near 1, or as near as a double can.
inline double unit_scale(double size) {
  return size > 0 ? std::ldexp(1.0, std::min(-std::ilogb(size), 1000)) : 1;
}

/// `numerator / denominator` kept within `[low, 1]`. The denominator may be zero, but not negative.
inline double clamped_ratio(double numerator, double denominator, double low = 0) {
  return std::min(std::max(numerator / (denominator + negligible), low), 1.0);
}

/// Two unit vectors at right angles to each other and to a unit normal.
inline std::array<Vector, 2> tangents(const Vector& n) {
  const double sign = std::copysign(1.0, n.z);
  const double a = -1 / (sign + n.z);
  const double b = n.x * n.y * a;
  return {{{1 + sign * n.x * n.x * a, sign * b, -sign * n.x}, {b, sign + n.y * n.y * a, -n.y}}};
}

/// A cross product that keeps its relative accuracy when the terms cancel.
Vector compensated_cross(const Vector& u, const Vector& v);

/// A cross product whose direction is right to 1e-12, however thin the angle.
inline Vector stable_cross(const Vector& u, const Vector& v) {
  const Vector plain = cross(u, v);
  if (squared(plain) < 1e-6 * squared(u) * squared(v)) [[unlikely]] {
    return compensated_cross(u, v);
  }
  return plain;
}

/// The columns of a matrix.
struct Axes {
  Vector x, y, z;

  Vector operator*(const Vector& v) const { return v.x * x + v.y * y + v.z * z; }
  Vector transposed_times(const Vector& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

inline Axes axes_of(const Placement& placement) {
  const auto& r = placement.rotation;
  return {{r[0][0], r[1][0], r[2][0]}, {r[0][1], r[1][1], r[2][1]}, {r[0][2], r[1][2], r[2][2]}};
}

/// The weights of a triangle's corners in its point nearest the origin. It may be degenerate.
Vector nearest_weights(const Axes& corners);

}  // namespace graze::detail::convex
