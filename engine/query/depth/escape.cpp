#include "query/depth/escape.hpp"

#include <algorithm>

namespace graze::detail::depth {
namespace {

constexpr int max_attempts = 8;

std::optional<Vector> first_blocked(const MoveSpace& space, const Vector& move) {
  for (const double share : {0.0, 1.0 / 32, 1.0}) {
    const Vector beyond = move + (share * space.most_overshoot) * unit_or_x(move);
    if (!space.is_free(beyond)) return beyond;
  }
  return std::nullopt;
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
  const Vector normal = unit_or_x(opening.move);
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
  const Vector start = opening.move;
  // The walls may not be all that holds the move back.
  std::vector<Wall> walls{{unit_or_x(start), length(start) - space.clearance}};
  walls.insert(walls.end(), opening.walls.begin(), opening.walls.end());
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    const std::optional<Vector> blocked = first_blocked(space, opening.move);
    if (!blocked) return without_clearance(space, opening);
    const std::span<const Obstacle> obstacles = space.obstacles_at(*blocked);
    if (obstacles.empty()) break;
    const Hardest hardest = last_left(obstacles, {*blocked, start}, 0);
    walls.push_back(hardest.way.length <= length(*blocked - start)
                        ? hardest.way.wall
                        : hardest.obstacle->nearest_way(start).wall);
    const std::optional<Vector> move = shortest_move(
        with_room_to_overshoot(walls, length(start), space.most_overshoot), space.clearance);
    if (!move) break;
    opening.move = *move;
  }
  return std::nullopt;
}

}  // namespace graze::detail::depth
