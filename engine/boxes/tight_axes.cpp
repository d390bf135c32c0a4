#include "boxes/tight_axes.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

namespace graze::detail {
namespace {

using AxisTriple = std::array<Point, 3>;

PlanePoint plane_minus(const PlanePoint& a, const PlanePoint& b) {
  return {a[0] - b[0], a[1] - b[1]};
}
double plane_dot(const PlanePoint& a, const PlanePoint& b) { return a[0] * b[0] + a[1] * b[1]; }
double plane_cross(const PlanePoint& a, const PlanePoint& b) { return a[0] * b[1] - a[1] * b[0]; }

Point unit_along(const Point& a) { return (1 / std::sqrt(dot(a, a))) * a; }

// Anticlockwise, by Andrew's monotone chain.
std::vector<PlanePoint> convex_outline(std::vector<PlanePoint> points) {
  std::sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  std::vector<PlanePoint> hull;
  for (int side = 0; side < 2; ++side) {
    const std::size_t start = hull.size();
    for (const PlanePoint& point : points) {
      while (hull.size() >= start + 2 &&
             plane_cross(plane_minus(hull.back(), hull[hull.size() - 2]),
                         plane_minus(point, hull.back())) <= 0) {
        hull.pop_back();
      }
      hull.push_back(point);
    }
    hull.pop_back();
    std::reverse(points.begin(), points.end());
  }
  return hull;
}

// Rotating calipers: the least rectangle has a side along an edge of the hull.
PlanePoint best_edge(const std::vector<PlanePoint>& hull) {
  const auto corner = [&](std::size_t k) { return hull[k % hull.size()]; };
  const auto edge = [&](std::size_t k) { return plane_minus(corner(k + 1), corner(k)); };
  PlanePoint best{1, 0};
  double least_area = std::numeric_limits<double>::infinity();
  std::size_t front = 0, top = 0, back = 0;
  for (std::size_t k = 0; k < hull.size(); ++k) {
    const double length = std::hypot(edge(k)[0], edge(k)[1]);
    const PlanePoint along{edge(k)[0] / length, edge(k)[1] / length};
    // Steering by the edges' directions, not the corners' heights, carries past tiny edges.
    const auto farthest = [&](std::size_t from, const PlanePoint& direction) {
      while (from < k + hull.size() && plane_dot(edge(from), direction) > 0) ++from;
      return from;
    };
    front = farthest(std::max(front, k), along);
    top = farthest(std::max(top, front), {-along[1], along[0]});
    back = farthest(std::max(back, top), {-along[0], -along[1]});
    const double area = std::abs(plane_dot(along, plane_minus(corner(front), corner(back))) *
                                 plane_cross(along, plane_minus(corner(top), corner(k))));
    if (area < least_area) {
      least_area = area;
      best = along;
    }
  }
  return best;
}

// The best frame that has `direction` as an axis.
AxisTriple frame_around(const Point& direction, const std::vector<Point>& points) {
  const Point w = unit_along(direction);
  const Point u = unit_along(cross(w, std::abs(w[0]) < 0.6 ? Point{1, 0, 0} : Point{0, 1, 0}));
  const Point v = cross(w, u);
  std::vector<PlanePoint> shadow;
  shadow.reserve(points.size());
  for (const Point& point : points) shadow.push_back({dot(point, u), dot(point, v)});
  const auto [c, s] = least_rectangle_axis(std::move(shadow));
  const Point side = c * u + s * v;
  return {side, cross(w, side), w};
}

// Each side is padded a little, so that flat and straight sets are ranked by their other sides.
double padded_volume(const AxisTriple& frame, const std::vector<Point>& points) {
  double volume = 1;
  for (const Point& axis : frame) {
    double low = dot(points[0], axis), high = low;
    for (const Point& point : points) {
      low = std::min(low, dot(point, axis));
      high = std::max(high, dot(point, axis));
    }
    volume *= high - low + 1e-9;
  }
  return volume;
}

template <class Measure>
Point point_with_most(const std::vector<Point>& points, const Measure& measure) {
  return *std::max_element(points.begin(), points.end(),
                           [&](const Point& a, const Point& b) { return measure(a) < measure(b); });
}

// The sides and the normal of a large triangle of the points. In a box its corners are the ends of
// a diagonal and a third corner, so one side is an edge, even where principal axes say nothing.
std::array<Point, 4> large_triangle_directions(const std::vector<Point>& points) {
  const auto farthest_from = [&](const Point& from) {
    return point_with_most(points, [&](const Point& p) { return dot(p - from, p - from); });
  };
  const Point a = farthest_from(points[0]);
  const Point b = farthest_from(a);
  const auto normal = [&](const Point& p) { return cross(b - a, p - a); };
  const Point c =
      point_with_most(points, [&](const Point& p) { return dot(normal(p), normal(p)); });
  return {b - a, c - a, c - b, normal(c)};
}

AxisTriple search_frames(const std::vector<Point>& points, const AxisTriple& guess) {
  AxisTriple best = identity_placement.rotation;
  double least_volume = padded_volume(best, points);
  const auto try_around = [&](const Point& direction) {
    if (dot(direction, direction) < std::numeric_limits<double>::min()) return;
    const AxisTriple frame = frame_around(direction, points);
    const double volume = padded_volume(frame, points);
    if (volume >= least_volume) return;
    least_volume = volume;
    best = frame;
  };
  for (const Point& axis : identity_placement.rotation) try_around(axis);
  for (const Point& axis : guess) try_around(axis);
  for (const Point& direction : large_triangle_directions(points)) try_around(direction);

  constexpr int max_rounds = 8;
  for (int round = 0; round < max_rounds; ++round) {
    const double before = least_volume;
    // They are copied, since each try may change `best`.
    for (const Point& axis : {best[0], best[1]}) try_around(axis);
    if (least_volume > 0.999 * before) break;
  }
  return best;
}

}  // namespace

PlanePoint least_rectangle_axis(std::vector<PlanePoint> points) {
  return best_edge(convex_outline(std::move(points)));
}

std::array<Point, 3> tight_axes(const std::vector<Point>& points,
                                const std::array<Point, 3>& guess) {
  return search_frames(points, guess);
}

}  // namespace graze::detail
