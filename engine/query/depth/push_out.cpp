#include "query/depth/stages.hpp"

#include <algorithm>

#include "query/depth/exact_fit.hpp"

namespace graze::detail::depth {
namespace {

constexpr std::size_t max_pushes = 64;
constexpr std::size_t max_push_work = 1 << 16;

using Corners = std::array<Point, 3>;
using Segment = std::array<Point, 2>;

/// Where a triangle passes through a plane.
std::optional<Segment> cut_by_plane(const Corners& corners, const Point& normal,
                                    const Point& on_plane) {
  std::array<double, 3> heights{};
  for (int i = 0; i < 3; ++i) heights[i] = dot(normal, corners[i] - on_plane);
  std::optional<Segment> cut;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    if ((heights[i] > 0) == (heights[j] > 0)) continue;
    if (!cut) cut.emplace();
    (*cut)[heights[i] > 0 ? 0 : 1] =
        corners[i] + (heights[i] / (heights[i] - heights[j])) * (corners[j] - corners[i]);
  }
  return cut;
}

/// The segment that two triangles share, in the order of a's normal x b's.
std::optional<Segment> shared_segment(const Corners& a, const Corners& b) {
  const Point normal_a = cross(a[1] - a[0], a[2] - a[0]);
  const Point normal_b = cross(b[1] - b[0], b[2] - b[0]);
  const std::optional<Segment> on_a = cut_by_plane(a, normal_b, b[0]);
  const std::optional<Segment> on_b = cut_by_plane(b, normal_a, a[0]);
  if (!on_a || !on_b) return std::nullopt;
  const Point line = cross(normal_a, normal_b);
  const auto is_before = [&](const Point& p, const Point& q) { return dot(line, q - p) > 0; };
  const auto [start_a, end_a] = std::minmax((*on_a)[0], (*on_a)[1], is_before);
  const auto [start_b, end_b] = std::minmax((*on_b)[0], (*on_b)[1], is_before);
  return Segment{std::max(start_a, start_b, is_before), std::min(end_a, end_b, is_before)};
}

/// The area that the curves of crossing enclose, as a vector, in no particular unit.
Point area_of_curves(std::span<const Obstacle> obstacles, const Point& move) {
  const Triangle& first = obstacles.front().a().shape.corners;
  const double scale = unit_scale(norm1(first[1] - first[0]) + norm1(first[2] - first[0]));
  const auto corners_of = [&](const Piece& piece, const Point& shift) {
    Corners corners;
    for (int i = 0; i < 3; ++i) corners[i] = scale * ((piece.shape.corners[i] - first[0]) + shift);
    return corners;
  };
  Point area{0, 0, 0}, span{0, 0, 0}, middles{0, 0, 0};
  double total = 0;
  for (const Obstacle& obstacle : obstacles) {
    const auto segment =
        shared_segment(corners_of(obstacle.a(), no_move), corners_of(obstacle.b(), move));
    if (!segment) continue;
    const auto& [start, end] = *segment;
    area = area + cross(start, end);
    span = span + (end - start);
    middles = middles + length(end - start) * (start + end);
    total += 2 * length(end - start);
  }
  // A curve that does not close is taken about its own middle.
  return total > 0 ? area - cross(middles / total, span) : area;
}

/// Of the faces that look most nearly along the push, the one that is hardest to get past.
Wall face_under(std::span<const Obstacle> obstacles, const Point& move, const Point& direction,
                const Push& push) {
  // The sides of a faceted hole that count as equally well aligned.
  constexpr double cosine_slack = 0.002;
  Wall best{};
  double best_cosine = -infinity;
  for (const Obstacle& obstacle : obstacles) {
    const Point normal = push.is_on_a ? normal_of(obstacle.a().shape.corners)
                                      : -normal_of(obstacle.b().shape.corners);
    const double cosine = dot(normal, direction);
    if (cosine < best_cosine - cosine_slack) continue;
    const Wall wall = obstacle.wall_along(push.sign * normal);
    if (cosine > best_cosine + cosine_slack || wall.shortfall(move) > best.shortfall(move))
      best = wall;
    best_cosine = std::max(best_cosine, cosine);
  }
  return best;
}

}  // namespace

std::optional<Point> push_direction(std::span<const Obstacle> obstacles, const Point& move) {
  if (obstacles.empty()) return std::nullopt;
  if (!are_all_of_triangles(obstacles)) return deepest(obstacles, move).way.wall.normal;
  const Point area = area_of_curves(obstacles, move);
  if (!(max_norm(area) > 0 && max_norm(area) < infinity)) return std::nullopt;
  return unit_or_x(area);
}

std::optional<Opening> push_out(MoveSpace& space, const Push& push, double limit) {
  const double tolerance = fit_tolerance(space);
  Opening opening{no_move, {}};
  auto& [move, walls] = opening;
  for (const std::size_t end = space.work() + max_push_work;
       length(move) < limit && walls.size() < max_pushes && space.work() < end;) {
    const std::span<const Obstacle> obstacles = space.obstacles_at(move);
    if (obstacles.empty()) return opening;
    const Way hardest = deepest(obstacles, move).way;
    if (!walls.empty() && hardest.length <= tolerance && at_most_touch(space, move)) return opening;
    const std::optional<Point> direction =
        are_all_of_triangles(obstacles) ? push_direction(obstacles, move) : std::nullopt;
    walls.push_back(direction ? face_under(obstacles, move, *direction, push) : hardest.wall);
    std::optional<Point> next = shortest_move(walls, space.clearance);
    if (!next) next = shortest_move(walls, -tolerance / 4);
    // A wall that moves nothing would only be found again.
    if (!next || (walls.size() > 1 && *next == move)) break;
    move = *next;
  }
  return std::nullopt;
}

}  // namespace graze::detail::depth
