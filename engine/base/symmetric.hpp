#pragma once

#include <bit>

#include "base/matrix.hpp"

namespace graze::detail {

/// A symmetric matrix of three rows.
struct Symmetric {
  /// From a function of the row and the column, which is never asked for a greater column.
  template <class Entry>
  static Symmetric of(const Entry& entry) {
    return {{entry(0, 0), entry(1, 1), entry(2, 2)}, {entry(1, 0), entry(2, 0), entry(2, 1)}};
  }

  /// `weight * v v'`.
  static Symmetric square(double weight, const Point& v) {
    return of([&](int row, int column) { return (weight * v[row]) * v[column]; });
  }
  static Symmetric uniform(double value) { return {{value, value, value}, {}}; }
  /// `weight` times the projection on to the plane that is square to `v`.
  static Symmetric across(double weight, const Point& v) {
    const Symmetric along = square(-weight / squared(v), v);
    return {along.diagonal + Point{weight, weight, weight}, along.lower};
  }

  double trace() const { return diagonal.x + diagonal.y + diagonal.z; }
  Matrix rows() const {
    return {{{diagonal.x, lower.x, lower.y},
             {lower.x, diagonal.y, lower.z},
             {lower.y, lower.z, diagonal.z}}};
  }

  Point diagonal;
  Point lower;  // Of rows 1 and 0, 2 and 0, and 2 and 1.
};

inline Symmetric operator+(const Symmetric& u, const Symmetric& v) {
  return {u.diagonal + v.diagonal, u.lower + v.lower};
}
inline Symmetric operator-(const Symmetric& u, const Symmetric& v) {
  return {u.diagonal - v.diagonal, u.lower - v.lower};
}
inline Symmetric operator*(double factor, const Symmetric& m) {
  return {factor * m.diagonal, factor * m.lower};
}
inline Point times(const Symmetric& m, const Point& v) { return times(m.rows(), v); }

/// Of a diagonal entry. A smaller pivot is what is left of a cancellation, and rounding would show.
inline constexpr double least_pivot_share = 1e-8;

/// L D L' of a `Symmetric`.
struct SymmetricFactor {
  /// Returns false unless each pivot is a fair share of its entry in `sizes`.
  bool factor(const Symmetric& m, const Point& sizes) {
    // The pivots are found as fractions, so that no division waits for another. A power of two
    // keeps their products in range.
    const double first = m.diagonal.x;
    const double unit =
        std::bit_cast<double>((std::uint64_t{2046} << 52) -
                              (std::bit_cast<std::uint64_t>(first) & (std::uint64_t{2047} << 52)));
    const double a = unit * first;
    const Point column = {0, unit * m.lower.x, unit * m.lower.y};
    const double second = a * m.diagonal.y - column.y * m.lower.x;
    const double across = a * m.lower.z - column.z * m.lower.x;
    const double third =
        (unit * second) * (a * m.diagonal.z - column.z * m.lower.y) - (unit * across) * across;
    const double per_first = 1 / first;
    const double per_second = 1 / second;
    per_pivots = {per_first, a * per_second, (a * (unit * second)) / third};
    lower = {m.lower.x * per_first, m.lower.y * per_first, across * per_second};
    const Point least = least_pivot_share * sizes;
    return first > least.x && second > a * least.y && third > a * (unit * second) * least.z;
  }

  /// The solution of L y = v,
  Point forward(const Point& v) const {
    const double y = v.y - lower.x * v.x;
    return {v.x, y, (v.z - lower.y * v.x) - lower.z * y};
  }
  /// and of L' y = v.
  Point backward(const Point& v) const {
    const double y = v.y - lower.z * v.z;
    return {(v.x - lower.y * v.z) - lower.x * y, y, v.z};
  }
  Point solve(const Point& v) const { return backward(product(forward(v), per_pivots)); }

  Point lower;  // As in `Symmetric`.
  Point per_pivots;
};

}  // namespace graze::detail
