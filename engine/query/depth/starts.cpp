#include "query/depth/stages.hpp"

#include "query/depth/exact_fit.hpp"
#include "query/probe/point_distance.hpp"

namespace graze::detail::depth {
namespace {

/// Planes that may part the members of the two shapes.
std::vector<Wall> parting_walls(const Body& a, const Body& b) {
  if (a.members.empty() || b.members.empty()) return {{{0, 0, 1}, -infinity}};
  std::vector<Wall> walls;
  if (a.members.size() == 1 && b.members.size() == 1) {
    walls.push_back(Obstacle(a.members[0].hull(), b.members[0].hull()).nearest_way(no_move).wall);
    if (a.half_spaces.empty() && b.half_spaces.empty()) return walls;
  }
  const convex::Axes axes = convex::axes_of(a.members[0].operand.placement);
  for (const Point& axis : {axes.x, axes.y, axes.z, -axes.x, -axes.y, -axes.z}) {
    const Point normal = unit(axis);
    walls.push_back({normal, dot(normal, a.farthest_along(normal) - b.farthest_along(-normal))});
  }
  return walls;
}

/// The move that takes the middle of the most deeply enclosed member to the surface around it.
Wall way_to_nearest_surface(const MoveSpace& space) {
  constexpr int most_pairs = 256;
  Wall deepest{{}, 0};
  int pairs = 0;
  const auto measure = [&](const Member& solid, const Member& inner, double sign) {
    if (solid.model == nullptr || !solid.model->options.solid || !solid.bounds.holds(inner.bounds))
      return;
    const PointDistance found =
        BoundaryPoint({*solid.model, solid.operand.placement}, inner.bounds.center()).found;
    if (-found.distance > deepest.offset)
      deepest = {sign * to_point(found.gradient), -found.distance};
  };
  space.any_near_members(no_move, 0, [&](const Member& a, const Member& b) {
    measure(a, b, 1);
    measure(b, a, -1);
    return ++pairs == most_pairs;
  });
  return deepest;
}

double advanced(double fraction, double step) {
  return fraction + step < 1 ? fraction + step : fraction + step - 1;
}

}  // namespace

std::optional<Opening> opening_beyond_hulls(const MoveSpace& space) {
  std::optional<Opening> best;
  for (Wall wall : parting_walls(space.a, space.b)) {
    std::vector<Wall> walls = space.fixed_walls;
    // The shapes meet, so a gap is rounding.
    if (walls.empty()) wall.offset = std::max(wall.offset, 0.0);
    walls.push_back(wall);
    const std::optional<Point> move = shortest_move(walls, space.clearance);
    if (move && (!best || length(*move) < length(best->move))) best = {*move, std::move(walls)};
  }
  return best;
}

std::optional<Opening> opening_off_flush_faces(MoveSpace& space) {
  constexpr std::size_t sample = 8;
  const std::span<const Obstacle> obstacles = space.obstacles_at(no_move);
  std::vector<Wall> candidates;
  for (std::size_t i = 0; i < obstacles.size(); i += 1 + obstacles.size() / sample)
    obstacles[i].list_walls(no_move, candidates);

  std::optional<Wall> best;
  double limit = fit_tolerance(space);
  for (Wall wall : candidates) {
    for (std::size_t i = 0; i < obstacles.size() && wall.offset < limit; ++i)
      wall.offset = std::max(wall.offset, obstacles[i].wall_along(wall.normal).offset);
    if (wall.offset >= limit) continue;
    best = {wall.normal, std::max(wall.offset, 0.0)};
    if (best->offset <= space.clearance / 2) break;
    limit = best->offset;
  }
  if (!best) return std::nullopt;
  return Opening{(best->offset + space.clearance) * best->normal, {*best}};
}

std::optional<Point> start_at_nearest_surface(const MoveSpace& space, double limit) {
  constexpr int tries_aside = 16;
  const auto [normal, depth] = way_to_nearest_surface(space);
  if (depth == 0) return std::nullopt;
  StartSequence sequence(space);
  for (double room = 4 * space.most_overshoot; depth + room < limit; room *= 2) {
    if (space.is_free((depth + room) * normal)) return (depth + room) * normal;
    // Straight on may lead into the other wall of a notch.
    for (int i = 0; i < tries_aside; ++i) {
      Point move = depth * normal + room * sequence.next();
      if (space.is_free(move)) return move;
    }
  }
  return std::nullopt;
}

StartSequence::StartSequence(const MoveSpace& space)
    : axes_(convex::axes_of(space.a.members.empty() ? identity_placement
                                                    : space.a.members[0].operand.placement)) {}

Point StartSequence::next() {
  // The height and the heading step by the plastic number's first two inverse powers of their
  // ranges. The heading is turned by a product, since sines differ between processors.
  constexpr double cosine = -0.9052538583630299, sine = -0.4248711003573289;
  heading_ = unit(
      Point{cosine * heading_.x - sine * heading_.y, sine * heading_.x + cosine * heading_.y, 0});
  height_ = advanced(height_, 0.7548776662466927);
  const double z = 2 * height_ - 1;
  const Point direction = axes_ * (std::sqrt(1 - z * z) * heading_ + Point{0, 0, z});

  // Most of the ways out widen outwards, but a pocket may end short of the surface.
  constexpr std::uint32_t inner_every = 5;
  if (++count_ % inner_every != 0) return 0.995 * direction;
  radius_ = advanced(radius_, 0.6180339887498949);
  return (0.3 + 0.6 * radius_) * direction;
}

}  // namespace graze::detail::depth
