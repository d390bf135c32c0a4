#include "query/clash/polygon.hpp"

#include <algorithm>
#include <utility>

namespace graze::detail::clash {
namespace {

Point unit_or(const Point& vector, const Point& fallback) {
  const double size = length(vector);
  return size > 0x1p-500 ? (1 / size) * vector : fallback;
}

/// Appends the corners of the side below the plane to `below`, and reports those of the other.
template <class TakeAbove>
void split_polygon(const Polygon& polygon, const Plane& plane, Polygon& below,
                   const TakeAbove& take_above) {
  Point previous = polygon.back();
  double previous_height = plane.height(previous);
  for (const Point& corner : polygon) {
    const double height = plane.height(corner);
    if ((height > 0) != (previous_height > 0)) {
      below.push_back(previous +
                      (previous_height / (previous_height - height)) * (corner - previous));
      take_above(below.back());
    }
    height > 0 ? take_above(corner) : below.push_back(corner);
    previous = corner;
    previous_height = height;
  }
}

}  // namespace

Frame frame_spanning(const Point& along, const Point& across) {
  const Point x = unit_or(along, {1, 0, 0});
  // What rounding leaves of a parallel `across` points anywhere, so the normal is checked.
  Point y = cross(unit_or(cross(x, across), {}), x);
  if (dot(y, y) < 0.5) y = cross(std::abs(x[0]) < 0.5 ? Point{1, 0, 0} : Point{0, 1, 0}, x);
  y = (1 / length(y)) * y;
  return {x, y, cross(x, y)};
}

Point middle_of(const Polygon& polygon) {
  Point sum{};
  for (const Point& corner : polygon) sum = sum + corner;
  return (1.0 / polygon.size()) * sum;
}

TurnedBox box_around(const Polygon& polygon) {
  Point longest_edge{}, start = polygon.front();
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point edge = polygon[(i + 1) % polygon.size()] - polygon[i];
    if (dot(edge, edge) <= dot(longest_edge, longest_edge)) continue;
    longest_edge = edge;
    start = polygon[i];
  }
  TurnedBox box{start, frame_spanning(longest_edge, middle_of(polygon) - start)};
  for (int axis = 0; axis < 3; ++axis) {
    double low = 0, high = 0;
    for (const Point& corner : polygon) {
      const double position = dot(box.axes[axis], corner - start);
      low = std::min(low, position);
      high = std::max(high, position);
    }
    box.center = box.center + ((low + high) / 2) * box.axes[axis];
    box.half[axis] = (high - low) / 2;
  }
  return box;
}

bool reaches_below(const Polygon& polygon, std::span<const Plane> planes) {
  const Point middle = middle_of(polygon);
  if (std::ranges::all_of(planes, [&](const Plane& plane) { return plane.height(middle) <= 0; }))
    return true;
  Polygon rest, below;
  rest.reserve(polygon.size() + planes.size());
  below.reserve(rest.capacity());
  rest = polygon;
  for (const Plane& plane : planes) {
    below.clear();
    split_polygon(rest, plane, below, [](const Point&) {});
    if (below.empty()) return false;
    rest.swap(below);
  }
  return true;
}

Polygon cut_off(Polygon& polygon, const Plane& plane) {
  const std::size_t corners_above =
      std::ranges::count_if(polygon, [&](const Point& corner) { return plane.height(corner) > 0; });
  if (corners_above == 0) return {};
  if (corners_above == polygon.size()) return std::exchange(polygon, {});

  Polygon below, above;
  below.reserve(polygon.size() + 1);
  above.reserve(polygon.size() + 1);
  split_polygon(polygon, plane, below, [&](const Point& corner) { above.push_back(corner); });
  polygon = std::move(below);
  return above;
}

}  // namespace graze::detail::clash
