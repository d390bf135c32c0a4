#pragma once

// Depth is worked out among the moves of `b`: each translation is a point, and no move the origin.

#include <optional>
#include <span>
#include <vector>

#include "convex/vector.hpp"

namespace graze::detail::depth {

using convex::as_point;
using convex::infinity;
using convex::to_vector;
using convex::Vector;

inline constexpr Vector no_move{0, 0, 0};

/// Allows the moves t with `normal . t >= offset`. The normal is a unit vector.
struct Wall {
  /// How far `move` is behind the wall.
  double shortfall(const Vector& move) const { return offset - dot(normal, move); }

  Vector normal;
  double offset;
};

/// A move that parts the shapes, and the walls that keep it from being shorter.
struct Opening {
  Vector move;
  std::vector<Wall> walls;
};

/// The shortest move that is `clearance` in front of every wall, give or take an eighth of that.
std::optional<Vector> shortest_move(std::span<const Wall> walls, double clearance);

}  // namespace graze::detail::depth
