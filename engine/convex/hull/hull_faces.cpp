#include "convex/hull/hull_faces.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/direction.hpp"
#include "mesh/features.hpp"

namespace graze::detail {
namespace {

/// Keeps the corners of the outline, anticlockwise. Rounding also leaves points of the hull within
/// a face and along its sides, which stand out from the outline by `thickness` at most.
void trace_outline(std::span<const Point> points, double thickness, HullFaces::Polygon& polygon) {
  const std::vector<std::uint32_t> all = std::move(polygon.corners);
  const auto farthest_from = [&](std::uint32_t start) {
    return std::ranges::max(all, {}, [&](auto i) { return length(points[i] - points[start]); });
  };
  const std::uint32_t first = farthest_from(all[0]);
  polygon.corners = {first};

  // Quickhull: each side is split at the point that stands out from it most.
  struct Side {
    std::uint32_t end;
    std::vector<std::uint32_t> beyond;
  };
  std::vector<Side> sides{{first, all}, {farthest_from(first), all}};
  while (!sides.empty()) {
    Side& side = sides.back();
    const Point& start = points[polygon.corners.back()];
    const Point outward = normalised(cross(points[side.end] - start, polygon.normal));
    const auto height = [&](std::uint32_t i) { return dot(outward, points[i] - start); };
    std::erase_if(side.beyond, [&](auto i) { return i == side.end || height(i) <= thickness; });
    if (side.beyond.empty()) {
      if (side.end != first) polygon.corners.push_back(side.end);
      sides.pop_back();
    } else {
      sides.push_back({std::ranges::max(side.beyond, {}, height), side.beyond});
    }
  }

  // A side that lay along the one it split may have been split in its middle.
  std::vector<std::uint32_t>& corners = polygon.corners;
  for (std::size_t i = corners.size(); i-- > 0 && corners.size() > 3;) {
    const Point& before = points[corners[(i + corners.size() - 1) % corners.size()]];
    const Point chord = points[corners[(i + 1) % corners.size()]] - before;
    if (dot(cross(chord, polygon.normal), points[corners[i]] - before) <= thickness * length(chord))
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(i));
  }
}

}  // namespace

HullFaces::HullFaces(std::span<const Point> points,
                     std::span<const std::array<std::uint32_t, 3>> triangles)
    : polygons_at_(points.size()) {
  std::vector<Point> areas(triangles.size());
  std::vector<std::vector<std::uint32_t>> triangles_at(points.size());
  for (std::uint32_t t = 0; t < triangles.size(); ++t) {
    const auto& [a, b, c] = triangles[t];
    areas[t] = cross(points[b] - points[a], points[c] - points[a]);
    for (const std::uint32_t corner : triangles[t]) triangles_at[corner].push_back(t);
  }

  // The largest triangle of a face has the truest normal, so it starts the face.
  std::vector<std::uint32_t> order(triangles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t t) { return -norm1(areas[t]); });
  std::vector<bool> is_taken(triangles.size());
  for (const std::uint32_t seed : order) {
    if (is_taken[seed] || norm1(areas[seed]) == 0) continue;
    const auto index = static_cast<std::uint32_t>(polygons_.size());
    Polygon polygon{normalised(areas[seed]), {}};
    const double thickness = flat_angle * std::sqrt(length(areas[seed]));
    const auto is_in_plane = [&](std::uint32_t corner) {
      return std::abs(dot(polygon.normal, points[corner] - points[triangles[seed][0]])) <=
             thickness;
    };
    const auto take = [&](std::uint32_t t) {
      is_taken[t] = true;
      for (const std::uint32_t corner : triangles[t]) {
        if (!polygons_at_[corner].empty() && polygons_at_[corner].back() == index) continue;
        polygons_at_[corner].push_back(index);
        polygon.corners.push_back(corner);
      }
    };
    take(seed);
    for (std::size_t i = 0; i < polygon.corners.size(); ++i) {
      for (const std::uint32_t t : triangles_at[polygon.corners[i]]) {
        if (!is_taken[t] && dot(areas[t], polygon.normal) >= 0 &&
            std::ranges::all_of(triangles[t], is_in_plane))
          take(t);
      }
    }
    trace_outline(points, thickness / 4, polygon);
    polygons_.push_back(std::move(polygon));
  }
}

const HullFaces::Polygon* HullFaces::facing(std::uint32_t point, const Point& direction) const {
  const Polygon* best = nullptr;
  const auto consider = [&](const Polygon& polygon) {
    if (best == nullptr || dot(polygon.normal - best->normal, direction) > 0) best = &polygon;
  };
  for (const std::uint32_t index : polygons_at_[point]) consider(polygons_[index]);
  if (best == nullptr) std::ranges::for_each(polygons_, consider);
  return best;
}

}  // namespace graze::detail
