#include "query/clash/interior.hpp"

#include <algorithm>
#include <queue>

namespace graze::detail::clash {
namespace {

/// A point's distance from a surface, and the unit direction in which that grows.
struct Slope {
  Slope(const Surface& surface, const Point& point) {
    const NearestFacet near = surface.nearest(point).value();
    distance = near.distance;
    if (distance > 0) direction = surface.facet(near.triangle).offset_to(point) / distance;
  }

  double distance;
  Point direction{};
};

Point shortest_between(const Point& from, const Point& to) {
  const Point span = to - from;
  if (squared(span) == 0) return from;
  return from + std::clamp(-dot(from, span) / squared(span), 0.0, 1.0) * span;
}

/// Negative outside the solid.
double signed_depth(const Surface& solid, const Point& point) {
  const double distance = solid.nearest(point).value().distance;
  return solid.encloses(point) ? distance : -distance;
}

struct Cell {
  bool operator<(const Cell& other) const { return bound < other.bound; }

  Point center, half;
  double bound;  // On the depth of what is sought in it.
};

}  // namespace

// Depth has ridges, midway between walls. Where a step fails, the next goes along the shortest mean
// of the slopes that were met, which rises from all of those walls at once. This is Wolfe's method
// of conjugate subgradients.
FarPoint climbed(const Surface& target, const Surface& source, const FarPoint& start) {
  constexpr int most_rounds = 200, most_walls = 6;
  // A step that is shorter than the depth cannot leave the target.
  constexpr double longest_step = 0.9, shortest_step = 0x1p-16, level_ground = 0x1p-10;
  Point point = start.point;
  Slope here(target, point);
  double step = longest_step;
  for (int round = 0; round < most_rounds && step > shortest_step; ++round) {
    Point direction = here.direction;
    bool has_risen = false;
    for (int wall = 0; wall < most_walls && !has_risen && length(direction) > level_ground;
         ++wall) {
      const Point trial = point + (step * here.distance / length(direction)) * direction;
      if (!source.encloses(trial)) break;
      const Slope there(target, trial);
      has_risen = there.distance > (1 + step * length(direction) / 8) * here.distance;
      if (has_risen) {
        point = trial;
        here = there;
      }
      direction = shortest_between(direction, there.direction);
    }
    step = has_risen ? std::min(2 * step, longest_step) : step / 2;
  }
  return here.distance > start.distance ? FarPoint{point, here.distance} : start;
}

// Cells are halved, the most promising first. A point that is deeper than the surfaces reach lies
// nearly as deep in both solids, since otherwise the nearer surface would pass too close to it.
FarPoint deepest_within_both(const Surface& a, const Surface& b, const TurnedBox& box,
                             FarPoint best) {
  // A ridge of even depth would take cells without end. Most pairs have their deepest point on a
  // surface, and get only a glance.
  constexpr int glance = 32, thorough = 2048, cells_between_climbs = 64;
  const double surface_depth = best.distance;
  const auto is_interior = [&] {
    const double margin = best.distance / 128;
    return !a.nearest(best.point, margin) && !b.nearest(best.point, margin);
  };
  // A surface that cuts through the other's core may have a deeper stretch of that core behind it.
  const auto cuts_core = [&] {
    const Surface& around = signed_depth(a, best.point) > signed_depth(b, best.point) ? a : b;
    return best.distance > 0 && climbed(around, around, best).distance < 1.02 * best.distance;
  };
  int most_cells = is_interior() ? thorough : cuts_core() ? thorough / 4 : glance, since_climb = 0;

  std::priority_queue<Cell> cells;
  const auto examine = [&](const Point& center, const Point& half) {
    const double radius = length(half), in_a = signed_depth(a, center);
    if (in_a + radius < 0) return;
    const double in_b = signed_depth(b, center);
    const double least = std::min(in_a, in_b), most = std::max(in_a, in_b);
    if (least + radius < 0) return;
    if (least > 0 && (most > best.distance || ++since_climb == cells_between_climbs)) {
      since_climb = 0;
      const FarPoint top =
          in_a > in_b ? climbed(a, b, {center, most}) : climbed(b, a, {center, most});
      if (top.distance > best.distance) {
        best = top;
        if (is_interior()) most_cells = thorough;
      }
    }
    cells.push({center, half, std::min(most, least + surface_depth) + radius});
  };

  examine(box.center, box.half);
  for (int count = 0; count < most_cells && !cells.empty(); ++count) {
    Cell cell = cells.top();
    cells.pop();
    if (cell.bound <= 1.002 * best.distance) break;
    const int axis = greatest_axis(cell.half);
    cell.half[axis] /= 2;
    for (const double side : {-1, 1}) {
      examine(cell.center + (side * cell.half[axis]) * box.axes[axis], cell.half);
    }
  }
  return best;
}

}  // namespace graze::detail::clash
