#include "query/depth/stages.hpp"

#include <algorithm>

#include "query/depth/near_pieces.hpp"

namespace graze::detail::depth {
namespace {

constexpr int max_attempts = 8;

Point beyond(const MoveSpace& space, const Point& move, double share) {
  return move + (share * space.most_overshoot) * unit_or_x(move);
}

std::optional<Point> first_blocked(const MoveSpace& space, const Point& move) {
  for (const double share : {0.0, 1.0}) {
    if (!space.is_free(beyond(space, move, share))) return beyond(space, move, share);
  }
  return std::nullopt;
}

/// An obstacle that the overshoot runs along, where rounding alone decides whether it is free.
std::optional<Obstacle> grazed_obstacle(const MoveSpace& space, const Point& move) {
  const Point place = beyond(space, move, 1.0 / 32);
  const double reach = space.clearance / 8;
  std::optional<Obstacle> grazed;
  space.any_near_members(place, reach, [&](const Member& a, const Member& b) {
    std::optional<TrianglePair> first;
    any_near_pieces(a, b, place, reach, [&](const TrianglePair& pair) {
      first = std::min(first.value_or(pair), pair);
      return false;
    });
    if (first) grazed.emplace(a.piece(first->a), b.piece(first->b));
    return first.has_value();
  });
  return grazed;
}

/// The wall that the path from `blocked` back to `start` last comes through.
std::optional<Wall> wall_between(MoveSpace& space, const Point& blocked, const Point& start) {
  const Hardest hardest = last_left(space.obstacles_at(blocked), {blocked, start}, 0);
  if (hardest.obstacle == nullptr) return std::nullopt;
  return hardest.way.length <= length(blocked - start) ? hardest.way.wall
                                                       : hardest.obstacle->nearest_way(start).wall;
}

/// The walls that a move of about this length must pass for its overshoot to pass `walls`.
std::vector<Wall> with_room_to_overshoot(std::vector<Wall> walls, double move_length,
                                         double overshoot) {
  const double share = move_length / (move_length + 1.5 * overshoot);
  for (Wall& wall : walls) wall.offset = std::max(wall.offset, share * wall.offset);
  return walls;
}

/// Takes the clearance off again, as far as the least overshoot makes up for it.
Escape without_clearance(const MoveSpace& space, const Opening& opening) {
  const Point normal = unit_or_x(opening.move);
  const double full = length(opening.move);
  double touching = opening.walls.empty() ? full : 0;
  for (const Wall& wall : opening.walls) {
    const double rate = dot(wall.normal, normal);
    if (rate > 0) touching = std::max(touching, std::min(wall.offset / rate, full));
  }
  const bool is_flush =
      touching <= space.clearance / 2 && full <= space.least_overshoot + 4 * space.clearance;
  return {normal, is_flush ? 0 : std::max(touching, full - space.least_overshoot), opening.move};
}

}  // namespace

std::optional<Escape> escape_through(MoveSpace& space, Opening opening) {
  const Point start = opening.move;
  // The walls may not be all that holds the move back.
  std::vector<Wall> walls{{unit_or_x(start), length(start) - space.clearance}};
  walls.insert(walls.end(), opening.walls.begin(), opening.walls.end());
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    if (const std::optional<Point> blocked = first_blocked(space, opening.move)) {
      const std::optional<Wall> wall = wall_between(space, *blocked, start);
      if (!wall) break;
      walls.push_back(*wall);
    } else if (const std::optional<Obstacle> grazed = grazed_obstacle(space, opening.move)) {
      walls.push_back(grazed->nearest_way(opening.move).wall);
    } else {
      return without_clearance(space, opening);
    }
    const std::optional<Point> move = shortest_move(
        with_room_to_overshoot(walls, length(start), space.most_overshoot), space.clearance);
    if (!move) break;
    opening.move = *move;
  }
  return std::nullopt;
}

}  // namespace graze::detail::depth
