#include "robot/check/cover.hpp"

#include <algorithm>

#include "base/bounds.hpp"

namespace graze::detail::robot {
namespace {

using CoverPolygon = std::vector<Point>;

Point farthest_from(const Point& center, std::span<const Point> points) {
  const Point* farthest = points.data();
  double most = 0;
  for (const Point& point : points) {
    const double square = squared(point - center);
    if (square <= most) continue;
    most = square;
    farthest = &point;
  }
  return *farthest;
}

/// The part of a convex polygon on which `side * (p[axis] - level)` is not negative.
CoverPolygon clipped_at(const CoverPolygon& polygon, int axis, double level, double side) {
  CoverPolygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point &p = polygon[i], &q = polygon[(i + 1) % polygon.size()];
    const double height_p = side * (p[axis] - level), height_q = side * (q[axis] - level);
    if (height_p >= 0) kept.push_back(p);
    if ((height_p < 0) != (height_q < 0))
      kept.push_back(p + (height_p / (height_p - height_q)) * (q - p));
  }
  return kept;
}

/// The part of a solid in a box. Its hull is spanned by the part of the surface that is in the box,
/// and by the box's corners that are in the solid.
struct CoverCell {
  CoverCell(const Bounds& cell_box, std::vector<CoverPolygon> cell_surface,
            FunctionRef<bool(const Point&)> encloses)
      : box(cell_box), surface(std::move(cell_surface)) {
    std::vector<Point> points;
    for (const CoverPolygon& polygon : surface)
      points.insert(points.end(), polygon.begin(), polygon.end());
    for (int i = 0; i < 8; ++i) {
      const Point corner{(i & 1) != 0 ? box.max.x : box.min.x, (i & 2) != 0 ? box.max.y : box.min.y,
                         (i & 4) != 0 ? box.max.z : box.min.z};
      if (encloses(corner)) points.push_back(corner);
    }
    if (points.empty()) return;
    filled = bounds_of(points);
    ball = ball_around(points);
  }

  Bounds box, filled;
  std::vector<CoverPolygon> surface;
  BoundingBall ball{{}, -1};  // The radius stays negative if the cell is empty.
};

}  // namespace

BoundingBall ball_around(std::span<const Point> points) {
  // Badoiu and Clarkson: move ever less far towards the farthest point. Most steps look only at
  // those that were once the farthest of all.
  Point center = bounds_of(points).center();
  BoundingBall best{center, infinity};
  std::vector<Point> core;
  for (int round = 0; round < 8; ++round) {
    const Point farthest = farthest_from(center, points);
    if (length(farthest - center) < best.radius) best = {center, length(farthest - center)};
    core.push_back(farthest);
    for (int step = 0; step < 32 && round > 0; ++step)
      center = center + (farthest_from(center, core) - center) / (step + 8);
    if (round == 0) core.push_back(farthest_from(farthest, points));
  }
  return best;
}

std::vector<BoundingBall> covering_balls(std::span<const Triangle> surface,
                                         FunctionRef<bool(const Point&)> encloses,
                                         std::size_t count) {
  Bounds all;
  std::vector<CoverPolygon> polygons;
  for (const Triangle& triangle : surface) {
    all.merge(bounds_of(triangle));
    polygons.emplace_back(triangle.begin(), triangle.end());
  }
  // A corner within rounding of the surface may be judged outside. So each cell keeps the surface
  // a little beyond it, which then stands in for that corner.
  const double overlap = 0x1p-24 * all.girth() + 0x1p-44 * all.reach();
  const Point room = (0.01 * all.girth() + overlap) * Point{1, 1, 1};
  std::vector<CoverCell> cells;
  cells.emplace_back(Bounds{all.min - room, all.max + room}, std::move(polygons), encloses);

  for (std::size_t cuts = 1; cuts < count && all.girth() > 0; ++cuts) {
    const auto widest =
        std::ranges::max_element(cells, {}, [](const CoverCell& cell) { return cell.ball.radius; });
    const CoverCell whole = std::move(*widest);
    cells.erase(widest);
    const int axis = greatest_axis(whole.filled.size());
    const double level = whole.filled.center()[axis];
    for (const double side : {-1.0, 1.0}) {
      Bounds box = whole.box;
      (side > 0 ? box.min : box.max)[axis] = level;
      std::vector<CoverPolygon> kept;
      for (const CoverPolygon& polygon : whole.surface) {
        CoverPolygon part = clipped_at(polygon, axis, level - side * overlap, side);
        if (!part.empty()) kept.push_back(std::move(part));
      }
      cells.emplace_back(box, std::move(kept), encloses);
    }
  }

  std::vector<BoundingBall> balls;
  for (const CoverCell& cell : cells) {
    if (cell.ball.radius >= 0) balls.push_back({cell.ball.center, cell.ball.radius + 4 * overlap});
  }
  return balls;
}

}  // namespace graze::detail::robot
