#pragma once

// The moves at which one convex piece of `a` meets one of `b` form a convex set: an obstacle.

#include <span>
#include <vector>

#include "convex/convex.hpp"
#include "query/depth/walls.hpp"

namespace graze::detail::depth {

/// A convex shape, or a triangle in the world frame, before any move.
struct Piece {
  explicit Piece(const Triangle& triangle) : shape(triangle), placement(&identity_placement) {}
  Piece(const Convex& convex, const Placement& where) : shape(convex), placement(&where) {}

  bool is_triangle() const { return shape.kind == CoreKind::triangle; }

  Convex shape;
  const Placement* placement;
};

/// The moves `start + s * direction`, for s from 0 to `length`.
struct Path {
  Path(const Point& from, const Point& to)
      : start(from), direction(unit_or_x(to - from)), length(dot(direction, to - from)) {}

  Point at(double along) const { return start + along * direction; }

  Point start, direction;
  double length;
};

/// A wall that has a whole obstacle behind it, and a length that goes with it.
struct Way {
  Wall wall{};
  double length = -infinity;
};

/// The unit normal on the side from which the corners run anticlockwise.
Point normal_of(const Triangle& triangle);

class Obstacle {
 public:
  Obstacle(const Piece& a, const Piece& b) : a_(a), b_(b) {}
  /// That of a half-space and any other shape.
  explicit Obstacle(const Wall& wall) : a_(Triangle{}), b_(Triangle{}), only_wall_(wall) {}

  const Piece& a() const { return a_; }
  const Piece& b() const { return b_; }
  bool is_of_triangles() const { return !only_wall_ && a_.is_triangle() && b_.is_triangle(); }

  /// The wall with this unit normal that touches the obstacle.
  Wall wall_along(const Point& normal) const;

  /// The nearest wall, and the depth of `move` behind it, which is negative outside. The search
  /// may end at any wall that gives `enough` or less.
  Way nearest_way(const Point& move, double enough = -infinity) const;

  /// Where a path from inside is first `clearance` beyond a wall. `enough` is as above.
  Way way_along(const Path& path, double clearance, double enough) const;

  /// Walls to try in turn for a move that is inside. Returns whether all that is outside the
  /// obstacle is in front of one of them.
  bool list_walls(const Point& move, std::vector<Wall>& walls) const;

 private:
  Wall wall_at(const Point& move) const;

  Piece a_, b_;
  std::optional<Wall> only_wall_;
};

/// One of a list of obstacles, and the way out of it.
struct Hardest {
  const Obstacle* obstacle = nullptr;
  Way way;
};

bool are_all_of_triangles(std::span<const Obstacle> obstacles);

/// The obstacle that `move` is deepest in, of a sample if they are many pairs of triangles.
Hardest deepest(std::span<const Obstacle> obstacles, const Point& move);

/// The obstacle that a path leaves last.
Hardest last_left(std::span<const Obstacle> obstacles, const Path& path, double clearance);

}  // namespace graze::detail::depth
