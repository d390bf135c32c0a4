#include "query/depth/move_space.hpp"

#include <algorithm>

#include "query/depth/near_pieces.hpp"
#include "query/separation.hpp"
#include "query/solid.hpp"

namespace graze::detail::depth {
namespace {

// Any of the obstacles at a move will do to leave it, and coincident meshes have millions.
constexpr std::size_t most_obstacles = 1024;
// A walk that finds nothing costs about as much as handling this many obstacles.
constexpr std::size_t work_of_a_walk = 16;

std::vector<Wall> walls_of_half_spaces(const Body& a, const Body& b) {
  std::vector<Wall> walls;
  const auto add = [&](const PlacedHalfSpace& ground, const Body& other, double sign) {
    const Point& up = ground.normal();
    if (!other.members.empty())
      walls.push_back({sign * up, -ground.height(other.farthest_along(-up))});
  };
  for (const PlacedHalfSpace& ground : a.half_spaces) {
    add(ground, b, 1);
    for (const PlacedHalfSpace& other : b.half_spaces)
      walls.push_back({ground.normal(), -signed_distance(ground, other).distance});
  }
  for (const PlacedHalfSpace& ground : b.half_spaces) add(ground, a, -1);
  return walls;
}

double smaller_size_of(const Body& a, const Body& b) {
  return a.size > 0 && b.size > 0 ? std::min(a.size, b.size) : std::max(a.size, b.size);
}

double clearance_for(const Body& a, const Body& b) {
  const double rounding = 4 * epsilon * std::max(a.farthest, b.farthest);
  // A curved shape counts as touching within the accuracy of its distance.
  const double curved = a.is_curved || b.is_curved ? 0x1p-33 * smaller_size_of(a, b) : 0;
  return 0x1p-42 * std::max(a.size, b.size) + rounding + curved + 0x1p-480;
}

}  // namespace

MoveSpace::MoveSpace(const Operand& first, const Operand& second)
    : a(first),
      b(second),
      fixed_walls(walls_of_half_spaces(a, b)),
      smaller_size(smaller_size_of(a, b)),
      clearance(clearance_for(a, b)),
      least_overshoot(0x1p-31 * smaller_size),
      most_overshoot(4e-7 * std::max(a.size, b.size) + 2 * clearance) {}

bool MoveSpace::are_convex() const {
  return a.members.size() == 1 && b.members.size() == 1 && fixed_walls.empty() &&
         a.members[0].is_convex() && b.members[0].is_convex();
}

bool MoveSpace::is_free(const Point& move) const {
  for (const Wall& wall : fixed_walls) {
    if (wall.shortfall(move) > -clearance / 2) return false;
  }
  const auto is_one_model = [](const Body& body) {
    return body.members.size() == 1 && body.members[0].model != nullptr;
  };
  if (is_one_model(a) && is_one_model(b))
    return !blockers_.do_surfaces_meet(a.members[0], b.members[0], move) && is_outside_solids(move);
  const auto any_meet = [&](bool with_models) {
    return any_near_members(move, 0, [&](const Member& member_a, const Member& member_b) {
      return with_models == (member_a.model != nullptr || member_b.model != nullptr) &&
             shapes_meet(member_a.operand,
                         {member_b.operand.shape, shifted(member_b.operand.placement, move)});
    });
  };
  // Most moves are blocked, and two convex members show that far sooner than a fine mesh does.
  return !any_meet(false) && !any_meet(true);
}

std::span<const Obstacle> MoveSpace::obstacles_at(const Point& move) {
  work_ += work_of_a_walk;
  if (max_norm(move) > 0) {
    list_obstacles(move, obstacles_);
    return obstacles_;
  }
  if (at_origin_.empty()) list_obstacles(move, at_origin_);
  return at_origin_;
}

void MoveSpace::list_obstacles(const Point& move, std::vector<Obstacle>& obstacles) {
  obstacles.clear();
  for (const Wall& wall : fixed_walls) {
    if (wall.shortfall(move) > -clearance / 2) obstacles.emplace_back(wall);
  }
  any_near_members(move, 0, [&](const Member& member_a, const Member& member_b) {
    const auto [pairs, stride] = meeting_pieces(member_a, member_b, move);
    work_ += stride * pairs.size();
    for (std::size_t i = 0; i < pairs.size(); i += 1 + pairs.size() / most_obstacles)
      obstacles.emplace_back(member_a.piece(pairs[i].a), member_b.piece(pairs[i].b));
    return false;
  });
}

bool MoveSpace::is_outside_solids(const Point& move) const {
  return !any_near_members(move, 0, [&](const Member& member_a, const Member& member_b) {
    const Placement place_b = shifted(member_b.operand.placement, move);
    if (member_a.model != nullptr && member_b.model != nullptr) {
      return enclosed_point(PlacedModel{*member_a.model, member_a.operand.placement},
                            {*member_b.model, place_b})
          .has_value();
    }
    return shapes_meet(member_a.operand, {member_b.operand.shape, place_b});
  });
}

}  // namespace graze::detail::depth
