#pragma once

// Depth is worked out among the moves of `b`: each translation is a point, and no move the origin.

#include <optional>
#include <span>
#include <vector>

#include "convex/vector.hpp"

namespace graze::detail::depth {

inline constexpr Point no_move{0, 0, 0};

/// Allows the moves t with `normal . t >= offset`. The normal is a unit vector.
struct Wall {
  /// How far `move` is behind the wall.
  double shortfall(const Point& move) const { return offset - dot(normal, move); }

  Point normal;
  double offset;
};

/// A move that parts the shapes, and the walls that keep it from being shorter.
struct Opening {
  Point move;
  std::vector<Wall> walls;
};

/// The shortest move that is `clearance` in front of every wall, give or take an eighth of that.
std::optional<Point> shortest_move(std::span<const Wall> walls, double clearance);

}  // namespace graze::detail::depth
