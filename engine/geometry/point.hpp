#pragma once

#include <array>

namespace graze::detail {

// Exact and vector code keep clear of Eigen: its template instances are shared with the user's
// program, which may be compiled to fuse or reorder their arithmetic.
using Point = std::array<double, 3>;
using Triangle = std::array<Point, 3>;

/// A pose as plain numbers.
struct Placement {
  std::array<Point, 3> rotation;  // Rows.
  Point translation;
  double skew = 0;  // The largest magnitude in R'R - I.

  /// The formula that defines a world-frame vertex, and with it every exact answer.
  Point to_world(const Point& local) const {
    Point world;
    for (int i = 0; i < 3; ++i) {
      const Point& row = rotation[i];
      world[i] = ((row[0] * local[0] + row[1] * local[1]) + row[2] * local[2]) + translation[i];
    }
    return world;
  }

  Triangle to_world(const Triangle& local) const {
    return {to_world(local[0]), to_world(local[1]), to_world(local[2])};
  }
};

inline constexpr Placement identity_placement{{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {0, 0, 0}};

}  // namespace graze::detail
