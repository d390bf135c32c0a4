#include "query/depth/stages.hpp"

#include <algorithm>

namespace graze::detail::depth {
namespace {

// Flat faces need far fewer. A curved shape gains less with each.
constexpr int max_slides = 96;
constexpr int max_hops = 96;
// A path is first narrowed to this share of the move's length by yes/no tests, which are cheaper
// than lists of obstacles.
constexpr double first_stride = 1.0 / 32;

class Descent {
 public:
  Descent(MoveSpace& space, const Point& start) : space_(space), move_(start) {}

  Opening run() && {
    const double rounding = 4 * space_.clearance;
    double last_rest = infinity;
    for (int slide = 0; slide < max_slides; ++slide) {
      const std::optional<Point> goal = shortest_move(walls_, space_.clearance);
      if (!goal || length(*goal) > length(move_) + space_.least_overshoot + rounding) break;
      if (length(*goal - move_) > rounding) {
        if (!slide_towards(*goal)) break;
      } else {
        if (length(move_) > last_rest - rounding || !drop_walls_out_of_reach()) break;
        last_rest = length(move_);
      }
    }
    return {move_, std::move(walls_)};
  }

 private:
  /// Goes to the goal if that is free, or else to the edge of an obstacle on the way.
  bool slide_towards(const Point& goal) {
    const Path path(goal, move_);
    double blocked = 0, free = path.length;
    const double stride = first_stride * length(move_);
    for (double step = stride; free - blocked > 2 * stride; step *= 3) {
      const double along = std::max(free - step, (blocked + free) / 2);
      (space_.is_free(path.at(along)) ? free : blocked) = along;
    }

    std::optional<Obstacle> last;
    Wall wall{};
    bool is_enclosed = false;
    for (int hop = 0; hop < max_hops; ++hop) {
      // Hops are as short as the obstacles are small, and there are none inside a solid.
      if (hop % 3 == 2 || is_enclosed) {
        const double middle = (blocked + free) / 2;
        if (space_.is_free(path.at(middle))) {
          free = middle;
        } else {
          blocked = middle;
          last.reset();
        }
      }
      const Point here = path.at(blocked);
      const std::span<const Obstacle> obstacles = space_.obstacles_at(here);
      is_enclosed = obstacles.empty() && !space_.is_outside_solids(here);
      if (is_enclosed) continue;
      if (obstacles.empty()) {
        move_ = here;
        if (last) add(*last, wall);
        return true;
      }
      const Hardest hardest = last_left(obstacles, path, space_.clearance);
      if (hardest.way.length > free) {
        move_ = path.at(free);
        return add_beside(*hardest.obstacle);
      }
      last = *hardest.obstacle;
      wall = hardest.way.wall;
      blocked = std::max(hardest.way.length, std::min(blocked + space_.clearance, free));
    }
    return false;
  }

  void add(const Obstacle& obstacle, const Wall& wall) {
    obstacles_.push_back(obstacle);
    walls_.push_back(wall);
  }

  /// For an obstacle that the move is outside of by less than the clearance.
  bool add_beside(const Obstacle& obstacle) {
    const Wall wall = obstacle.nearest_way(move_).wall;
    const auto is_same = [&](const Wall& other) {
      return other.offset == wall.offset && squared(other.normal - wall.normal) == 0;
    };
    if (std::ranges::any_of(walls_, is_same)) return false;
    add(obstacle, wall);
    return true;
  }

  /// A wall runs on beyond its obstacle, where it holds nothing back.
  bool drop_walls_out_of_reach() {
    const double reach = 4 * space_.clearance;
    std::size_t kept = 0;
    bool was_held_back = false;
    for (std::size_t i = 0; i < walls_.size(); ++i) {
      if (walls_[i].shortfall(move_) < -reach) continue;
      if (obstacles_[i].nearest_way(move_, -reach).length <= -reach) {
        was_held_back = true;
        continue;
      }
      obstacles_[kept] = obstacles_[i];
      walls_[kept++] = walls_[i];
    }
    walls_.resize(kept);
    obstacles_.erase(obstacles_.begin() + static_cast<std::ptrdiff_t>(kept), obstacles_.end());
    return was_held_back;
  }

  MoveSpace& space_;
  Point move_;
  std::vector<Wall> walls_;
  std::vector<Obstacle> obstacles_;  // One for each wall.
};

}  // namespace

Opening descend(MoveSpace& space, const Point& start) { return Descent(space, start).run(); }

}  // namespace graze::detail::depth
