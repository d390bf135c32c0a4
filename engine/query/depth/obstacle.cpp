#include "query/depth/obstacle.hpp"

#include <algorithm>

namespace graze::detail::depth {
namespace {

/// Two triangles, relative to a corner of the first, so that rounding follows their size.
class CornerPair {
 public:
  CornerPair(const Triangle& a, const Triangle& b) {
    for (int i = 0; i < 3; ++i) {
      a_[i] = a[i] - a[0];
      b_[i] = b[i] - a[0];
    }
  }

  Wall wall_along(const Point& normal) const { return walls_across(normal)[0]; }

  /// Calls `visit` with each face of the obstacle, until it returns false. An obstacle with no
  /// volume shows only its two flat sides, if it has any.
  template <class Visit>
  void visit_faces(const Visit& visit) const {
    const std::array<Point, 3> edges_a = edges_of(a_), edges_b = edges_of(b_);
    for (const auto* edges : {&edges_a, &edges_b}) {
      const Point axis = convex::stable_cross((*edges)[0], (*edges)[1]);
      if (squared(axis) < convex::negligible) continue;
      for (const Wall& wall : walls_across(unit(axis))) {
        if (!visit(wall)) return;
      }
    }
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) {
        const Point axis = convex::stable_cross(edges_a[i], edges_b[j]);
        // Two edges span a face where the rest of their triangles lie on opposite sides of it.
        const double side_a = dot(axis, edges_a[(i + 1) % 3]);
        const double side_b = dot(axis, edges_b[(j + 1) % 3]);
        if (squared(axis) < convex::negligible || side_a * side_b > 0) continue;
        const std::array<Wall, 2> walls = walls_across(unit(axis));
        if (side_a <= side_b && !visit(walls[0])) return;
        if (side_a >= side_b && !visit(walls[1])) return;
      }
    }
  }

 private:
  /// Scaled to about 1, so that their products neither overflow nor vanish.
  static std::array<Point, 3> edges_of(const std::array<Point, 3>& corners) {
    const Point first = corners[1] - corners[0], last = corners[0] - corners[2];
    const double size = std::max(max_norm(first), max_norm(last));
    const double scale = size > 0x1p-1000 ? 1 / size : 0;
    return {scale * first, scale * (corners[2] - corners[1]), scale * last};
  }

  std::array<Wall, 2> walls_across(const Point& normal) const {
    const auto [low_a, high_a] = std::minmax({0.0, dot(normal, a_[1]), dot(normal, a_[2])});
    const auto [low_b, high_b] =
        std::minmax({dot(normal, b_[0]), dot(normal, b_[1]), dot(normal, b_[2])});
    return {{{normal, high_a - low_b}, {-normal, high_b - low_a}}};
  }

  std::array<Point, 3> a_, b_;
};

}  // namespace

Point normal_of(const Triangle& triangle) {
  return unit_or_x(convex::stable_cross(unit_or_x(triangle[1] - triangle[0]),
                                        unit_or_x(triangle[2] - triangle[0])));
}

Wall Obstacle::wall_along(const Point& normal) const {
  if (only_wall_)
    return {normal, squared(normal - only_wall_->normal) == 0 ? only_wall_->offset : infinity};
  if (is_of_triangles()) return CornerPair(a_.shape.corners, b_.shape.corners).wall_along(normal);
  const Point overlap =
      support(a_.shape, *a_.placement, normal) - support(b_.shape, *b_.placement, -normal);
  return {normal, dot(normal, overlap)};
}

Wall Obstacle::wall_at(const Point& move) const {
  return wall_along(
      signed_distance(a_.shape, *a_.placement, b_.shape, shifted(*b_.placement, move)).normal);
}

Way Obstacle::nearest_way(const Point& move, double enough) const {
  Way nearest{{}, infinity};
  const auto consider = [&](const Wall& wall) {
    if (wall.shortfall(move) < nearest.length) nearest = {wall, wall.shortfall(move)};
    return nearest.length > enough;
  };
  if (only_wall_) {
    consider(*only_wall_);
  } else if (is_of_triangles()) {
    CornerPair(a_.shape.corners, b_.shape.corners).visit_faces(consider);
  }
  if (nearest.length == infinity) consider(wall_at(move));
  return nearest;
}

Way Obstacle::way_along(const Path& path, double clearance, double enough) const {
  Way first{{path.direction, infinity}, infinity};
  const auto consider = [&](const Wall& wall) {
    const double rate = dot(wall.normal, path.direction);
    const double rise = wall.shortfall(path.start) + clearance;
    if (rate > 0 && rise < first.length * rate) first = {wall, rise / rate};
    return first.length > enough;
  };
  if (only_wall_) {
    consider(*only_wall_);
    return first;
  }
  if (!consider(wall_along(path.direction))) return first;
  if (is_of_triangles()) {
    CornerPair(a_.shape.corners, b_.shape.corners).visit_faces(consider);
    return first;
  }
  // Newton's method from outside: each wall is a bound, however rough its normal.
  constexpr int max_steps = 24;
  for (int step = 0; step < max_steps; ++step) {
    const double before = first.length;
    if (!consider(wall_at(path.at(before))) || first.length > before - clearance / 4) break;
  }
  return first;
}

bool Obstacle::list_walls(const Point& move, std::vector<Wall>& walls) const {
  if (only_wall_) {
    walls.push_back(*only_wall_);
    return true;
  }
  if (is_of_triangles()) {
    const std::size_t before = walls.size();
    CornerPair(a_.shape.corners, b_.shape.corners).visit_faces([&](const Wall& wall) {
      walls.push_back(wall);
      return true;
    });
    if (walls.size() > before) return true;
  }
  const auto add_both_sides = [&](const Point& normal) {
    walls.insert(walls.end(), {wall_along(normal), wall_along(-normal)});
  };
  add_both_sides(wall_at(move).normal);
  for (const Piece* piece : {&a_, &b_}) {
    if (piece->is_triangle()) {
      add_both_sides(normal_of(piece->shape.corners));
    } else if (piece->shape.kind == CoreKind::box) {
      const convex::Axes axes = convex::axes_of(*piece->placement);
      for (const Point& axis : {axes.x, axes.y, axes.z}) add_both_sides(unit(axis));
    }
  }
  return false;
}

bool are_all_of_triangles(std::span<const Obstacle> obstacles) {
  return std::ranges::all_of(obstacles, &Obstacle::is_of_triangles);
}

Hardest deepest(std::span<const Obstacle> obstacles, const Point& move) {
  // Pairs of triangles are many and alike, and none says much about the whole.
  constexpr std::size_t sample = 48;
  const std::size_t stride = are_all_of_triangles(obstacles) ? 1 + obstacles.size() / sample : 1;
  Hardest found;
  for (std::size_t i = 0; i < obstacles.size(); i += stride) {
    const Obstacle& obstacle = obstacles[i];
    // The wall that leads so far rules out most neighbours for far less than their own costs.
    if (found.obstacle != nullptr && !obstacle.is_of_triangles() &&
        obstacle.wall_along(found.way.wall.normal).shortfall(move) <= found.way.length)
      continue;
    const Way way = obstacle.nearest_way(move, found.way.length);
    if (way.length > found.way.length) found = {&obstacle, way};
  }
  return found;
}

Hardest last_left(std::span<const Obstacle> obstacles, const Path& path, double clearance) {
  Hardest found;
  for (const Obstacle& obstacle : obstacles) {
    const Way way = obstacle.way_along(path, clearance, found.way.length);
    if (way.length > found.way.length) found = {&obstacle, way};
  }
  return found;
}

}  // namespace graze::detail::depth
