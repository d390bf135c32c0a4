#pragma once

#include <algorithm>

#include "base/point.hpp"

namespace graze::detail {

// Stand-ins for infinity, far beyond any body. Their differences and squares are finite, so no
// test meets a NaN, and nothing is within the longest reach of an empty box.
inline constexpr double longest_reach = 1e80;
inline constexpr double edge_of_space = 1e90;
inline constexpr double beyond_space = 1e100;

// Pairwise, which leaves the processor no long chain to wait for.

template <class Number>
Number least_of_eight(const Number (&v)[8]) {
  const auto of_four = [&](int i) {
    return std::min(std::min(v[i], v[i + 2]), std::min(v[i + 4], v[i + 6]));
  };
  return std::min(of_four(0), of_four(1));
}

template <class Number>
Number greatest_of_eight(const Number (&v)[8]) {
  const auto of_four = [&](int i) {
    return std::max(std::max(v[i], v[i + 2]), std::max(v[i + 4], v[i + 6]));
  };
  return std::max(of_four(0), of_four(1));
}

/// A box along the world's axes. It is empty at first.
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

  void merge(const Bounds& other) {
    for (int i = 0; i < 3; ++i) {
      min[i] = std::min(min[i], other.min[i]);
      max[i] = std::max(max[i], other.max[i]);
    }
  }
};

/// Rounding is monotonic, so a box is never further off than one inside it.
inline double gap_between(const Bounds& a, const Bounds& b) {
  Point gaps;
  for (int i = 0; i < 3; ++i) gaps[i] = std::max({a.min[i] - b.max[i], b.min[i] - a.max[i], 0.0});
  return std::sqrt(dot(gaps, gaps));
}

}  // namespace graze::detail
