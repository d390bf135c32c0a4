#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace graze::detail {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();
inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A point or a direction. The engine keeps clear of Eigen's types: their template instances are
/// shared with the user's program, which may be compiled to fuse or reorder their arithmetic.
struct Point {
  Point() = default;
  constexpr Point(double along_x, double along_y, double along_z)
      : x(along_x), y(along_y), z(along_z) {}

  // A default copy moves 16 bytes at once, which stalls on coordinates that were just stored.
  constexpr Point(const Point& other) : Point(other.x, other.y, other.z) {}
  constexpr Point& operator=(const Point& other) {
    x = other.x;
    y = other.y;
    z = other.z;
    return *this;
  }

  // By address, since GCC would read a table of pointers to members even for a constant axis, and
  // so keep the point in memory.
  double& operator[](std::size_t axis) {
    return *reinterpret_cast<double*>(reinterpret_cast<char*>(this) + axis * sizeof(double));
  }
  const double& operator[](std::size_t axis) const { return const_cast<Point&>(*this)[axis]; }

  /// By x, then y, then z.
  // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads the defaulted comparison.
  friend auto operator<=>(const Point&, const Point&) = default;

  double x, y, z;
};
static_assert(sizeof(Point) == 3 * sizeof(double));

using Triangle = std::array<Point, 3>;
using IndexTriangle = std::array<std::uint32_t, 3>;

inline Point operator-(const Point& p) { return {-p.x, -p.y, -p.z}; }
inline Point operator+(const Point& a, const Point& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Point operator-(const Point& a, const Point& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Point operator*(double s, const Point& p) { return {s * p.x, s * p.y, s * p.z}; }
inline Point operator/(const Point& p, double s) { return {p.x / s, p.y / s, p.z / s}; }

inline double dot(const Point& a, const Point& b) { return (a.x * b.x + a.y * b.y) + a.z * b.z; }
inline Point cross(const Point& a, const Point& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// These work coordinate by coordinate.

inline Point product(const Point& a, const Point& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Point magnitudes(const Point& p) { return {std::abs(p.x), std::abs(p.y), std::abs(p.z)}; }
inline Point with_signs(const Point& p, const Point& signs) {
  return {std::copysign(p.x, signs.x), std::copysign(p.y, signs.y), std::copysign(p.z, signs.z)};
}
inline Point lesser(const Point& a, const Point& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline Point greater(const Point& a, const Point& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

/// The first axis on which the coordinate is greatest.
inline int greatest_axis(const Point& p) {
  if (p.z > std::max(p.x, p.y)) return 2;
  return p.y > p.x ? 1 : 0;
}
inline double greatest_coordinate(const Point& p) { return std::max(std::max(p.x, p.y), p.z); }

inline double squared(const Point& p) { return dot(p, p); }
inline double length(const Point& p) { return std::sqrt(squared(p)); }
inline double norm1(const Point& p) { return std::abs(p.x) + std::abs(p.y) + std::abs(p.z); }
inline double max_norm(const Point& p) { return greatest_coordinate(magnitudes(p)); }

}  // namespace graze::detail
