#include "convex/hull_faces.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "convex/vector.hpp"
#include "geometry/direction.hpp"
#include "mesh/relief.hpp"

namespace graze::detail {
namespace {

void order_anticlockwise(std::span<const Point> points, HullFaces::Polygon& polygon) {
  Point middle{};
  for (const std::uint32_t corner : polygon.corners) middle = middle + points[corner];
  middle = (1.0 / static_cast<double>(polygon.corners.size())) * middle;
  const auto axes = convex::tangents(convex::to_vector(polygon.normal));
  std::ranges::sort(polygon.corners, {}, [&](std::uint32_t corner) {
    const convex::Vector offset = convex::to_vector(points[corner] - middle);
    return std::pair(std::atan2(dot(offset, axes[1]), dot(offset, axes[0])), corner);
  });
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
    order_anticlockwise(points, polygon);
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
