#pragma once

#include <algorithm>
#include <span>

#include "base/point.hpp"

namespace graze::detail {

// Stand-ins for infinity, far beyond any body. Their differences and squares are finite, so no
// test meets a NaN, and nothing is within the longest reach of an empty box.
inline constexpr double longest_reach = 1e80;
inline constexpr double edge_of_space = 1e90;
inline constexpr double beyond_space = 1e100;

/// A box along the axes of some frame. It is empty at first.
struct Bounds {
  Point min{beyond_space, beyond_space, beyond_space};
  Point max{-beyond_space, -beyond_space, -beyond_space};

  static Bounds around(const Point& center, const Point& half) {
    return {center - half, center + half};
  }
  static Bounds all_space() { return around({}, {edge_of_space, edge_of_space, edge_of_space}); }

  bool is_all_space() const { return min[0] == -edge_of_space; }
  /// The sum of the sides, or 0 if the box is empty.
  double girth() const { return std::max(0.0, dot(max - min, {1, 1, 1})); }

  Point center() const { return 0.5 * (min + max); }
  Point size() const { return max - min; }
  /// At least the sum of the magnitudes of any point's coordinates.
  double reach() const { return norm1(min) + norm1(max); }

  bool holds(const Bounds& other) const {
    return greatest_coordinate(greater(min - other.min, other.max - max)) <= 0;
  }
  Bounds grown(double margin) const {
    return {min - Point{margin, margin, margin}, max + Point{margin, margin, margin}};
  }

  void merge(const Bounds& other) {
    min = lesser(min, other.min);
    max = greater(max, other.max);
  }
  void include(const Point& point) { merge({point, point}); }
};

inline Bounds bounds_of(std::span<const Point> points) {
  Bounds bounds;
  for (const Point& point : points) bounds.include(point);
  return bounds;
}

/// Rounding is monotonic, so a box is never further off than one inside it.
inline double gap_between(const Bounds& a, const Bounds& b) {
  Point gaps;
  for (int i = 0; i < 3; ++i) gaps[i] = std::max({a.min[i] - b.max[i], b.min[i] - a.max[i], 0.0});
  return std::sqrt(dot(gaps, gaps));
}

}  // namespace graze::detail
