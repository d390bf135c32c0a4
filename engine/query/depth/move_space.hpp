#pragma once

// What two shapes allow of the moves of `b`. Every answer is exact and sorted, so a search takes
// the same steps on any tree and instruction set.

#include <cstddef>
#include <vector>

#include "query/depth/blockers.hpp"
#include "query/depth/body.hpp"

namespace graze::detail::depth {

class MoveSpace {
 public:
  MoveSpace(const Operand& first, const Operand& second);

  /// Whether they are two bounded convex solids.
  bool are_convex() const;

  bool is_free(const Point& move) const;

  /// The obstacles that hold `move`, or a sample if they are very many. One solid inside another
  /// has none, yet is not free. The list lasts until the next call.
  std::span<const Obstacle> obstacles_at(const Point& move);
  /// Whether a move with no obstacle is free.
  bool is_outside_solids(const Point& move) const;

  /// What `obstacles_at` has cost so far, in units of about one obstacle.
  std::size_t work() const { return work_; }

  /// Calls `visit(member_a, member_b)` for the pairs whose bounds come within `reach`, until it
  /// returns true. Returns whether it did.
  template <class Visit>
  bool any_near_members(const Point& move, double reach, const Visit& visit) const {
    reach += 4 * clearance;
    for (const Member& member_a : a.members) {
      if (!are_near(member_a.bounds, b.bounds, move, reach)) continue;
      for (const Member& member_b : b.members) {
        if (are_near(member_a.bounds, member_b.bounds, move, reach) && visit(member_a, member_b))
          return true;
      }
    }
    return false;
  }

  const Body a, b;
  /// Those of the half-spaces. An infinite offset means that no move will do.
  const std::vector<Wall> fixed_walls;
  /// A point or a half-space has no size, and takes the other shape's.
  const double smaller_size;
  /// A move this far in front of a wall is free of its obstacle, whatever the rounding.
  const double clearance;
  /// The shapes must be free from `least_overshoot` to `most_overshoot` beyond the depth.
  const double least_overshoot, most_overshoot;

 private:
  void list_obstacles(const Point& move, std::vector<Obstacle>& obstacles);

  std::vector<Obstacle> obstacles_;
  std::vector<Obstacle> at_origin_;  // Every stage starts there.
  std::size_t work_ = 0;
  mutable Blockers blockers_;  // Only if each shape is one model.
};

}  // namespace graze::detail::depth
