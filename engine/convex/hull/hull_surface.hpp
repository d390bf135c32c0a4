#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "convex/vector.hpp"

namespace graze::detail::convex {

/// Indices into a set of points.
struct HullSurface {
  std::vector<std::uint32_t> corners;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  /// How far another point can lie outside the corners' hull, as a fraction of its size.
  double excess = 0;
};

/// The points are distinct, finite and sorted, and may be flat or on one line.
HullSurface hull_surface(const std::vector<Point>& points);

}  // namespace graze::detail::convex
