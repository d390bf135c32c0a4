#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/lazy.hpp"
#include "convex/convex.hpp"
#include "convex/hull/hull_faces.hpp"
#include "convex/hull/support_table.hpp"

namespace graze::detail {

/// What a `ConvexHull` holds, in its own frame.
struct HullData {
  /// The points are finite, and there is at least one.
  explicit HullData(std::vector<Point> given);

  /// Only contacts need these.
  const HullFaces& faces() const {
    return lazy_faces.get([this] { return HullFaces(points, triangles); });
  }

  /// Every distinct point, the corners first. The rest stay because rounding into the world frame
  /// can make a corner of any of them.
  std::vector<Point> points;
  std::size_t corner_count = 0;
  std::vector<std::array<std::uint32_t, 3>> triangles;
  Bounds bounds;
  /// Near the middle, and a round number, so that subtracting it seldom rounds.
  Point centre;
  /// Bounds the sum of a point's distances from `centre` along the axes.
  double reach;
  /// Holds a leading part of `points`, less `centre`.
  convex::SupportTable table;
  /// How far a point can lie beyond the table's farthest.
  double slack;
  Lazy<HullFaces> lazy_faces;
};

}  // namespace graze::detail
