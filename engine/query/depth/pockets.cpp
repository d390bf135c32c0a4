// Between two walls the push swings to and fro. Shor's r-algorithm meets that by shortening all
// later steps across the swing, and needs only the push's direction.

#include "query/depth/pockets.hpp"

#include <algorithm>

#include "query/depth/stages.hpp"

namespace graze::detail::depth {
namespace {

constexpr int most_pushes = 48;
// As shares of the radius.
constexpr double first_step = 0.25, dead_end_reach = 0.1;
// Where many pairs still cross, a short step shows a dead end and not a narrow pocket.
constexpr double least_step_of_a_pair = 0x1p-14;

constexpr double growth_without_swing = 1.2, cut_across_swing = 0.65;

// A shape may also part from a surface by going inside it, which one search in so many tries.
constexpr std::size_t inward_every = 4;
// An obstacle with a convex shape costs about as much as this many pairs of triangles.
constexpr std::size_t work_of_convex_obstacle = 8;

/// An ellipsoid of steps, as the image of the unit ball.
class Steps {
 public:
  Steps(const convex::Axes& axes, double size) : axes_(axes) { scale(size); }

  /// The step that goes farthest along a direction.
  Point along(const Point& direction) const { return axes_ * farthest_in_ball(direction); }

  void scale(double factor) { axes_ = {factor * axes_.x, factor * axes_.y, factor * axes_.z}; }

  void shorten_along(const Point& direction) {
    const Point share = farthest_in_ball(direction), cut = cut_across_swing * (axes_ * share);
    axes_ = {axes_.x - share.x * cut, axes_.y - share.y * cut, axes_.z - share.z * cut};
  }

 private:
  Point farthest_in_ball(const Point& direction) const {
    return unit_or_x(axes_.transposed_times(direction));
  }

  convex::Axes axes_;
};

bool has_surface(const Body& body) {
  return std::ranges::any_of(body.members, [](const Member& member) {
    return member.model != nullptr && !member.model->is_all_solid();
  });
}

}  // namespace

std::optional<Point> PocketSearch::seek(const Point& start, double radius) {
  const bool is_inward =
      ++count_ % inward_every == 0 && (has_surface(space_.a) || has_surface(space_.b));
  return follow(start, radius, is_inward);
}

std::optional<Point> PocketSearch::follow(Point move, double radius, bool is_inward) {
  std::vector<Point>& dead_ends = dead_ends_[is_inward ? 1 : 0];
  const auto is_near = [&](const Point& end) {
    return length(end - move) < dead_end_reach * radius;
  };
  Steps steps(convex::axes_of(identity_placement), first_step * radius);
  Point last_push = no_move, step = no_move;
  for (int count = 0; count < most_pushes; ++count) {
    if (std::ranges::any_of(dead_ends, is_near)) return std::nullopt;
    Point push = -unit_or_x(move);
    const std::size_t work_before = space_.work();
    if (length(move) < radius) {
      const std::span<const Obstacle> obstacles = space_.obstacles_at(move);
      work_ += (space_.work() - work_before) *
               (are_all_of_triangles(obstacles) ? 1 : work_of_convex_obstacle);
      if (obstacles.empty() && space_.is_free(move)) return move;
      const std::optional<Point> direction = push_direction(obstacles, move);
      if (!direction) break;
      push = is_inward ? -*direction : *direction;
    }
    if (dot(push, step) > 0) {
      steps.scale(growth_without_swing);
    } else if (count > 0) {
      steps.shorten_along(push - last_push);
    }
    step = steps.along(push);
    const auto pairs = static_cast<double>(space_.work() - work_before);
    if (length(step) < least_step_of_a_pair * pairs * radius) break;
    move = move + step;
    last_push = push;
  }
  dead_ends.push_back(move);
  return std::nullopt;
}

}  // namespace graze::detail::depth
