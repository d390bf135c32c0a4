#include "common/crossing.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "common/page.hpp"

namespace graze::cli {
namespace {

using Corners = std::array<Vec3, 3>;

Bounds bounds_of(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3& point : points) bounds.extend(point);
  return bounds;
}

Vec3 area_vector(const Corners& corners) {
  return (corners[1] - corners[0]).cross(corners[2] - corners[0]);
}

/// Keeps the part of a convex polygon that is at most `slack` beyond a plane.
void clip_to_plane(std::vector<Vec3>& polygon, const Vec3& origin, const Vec3& outward,
                   double slack) {
  std::vector<Vec3> kept;
  kept.reserve(polygon.size() + 1);
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3& from = polygon[i];
    const Vec3& to = polygon[(i + 1) % polygon.size()];
    const double height_from = outward.dot(from - origin) - slack;
    const double height_to = outward.dot(to - origin) - slack;
    if (height_from <= 0) kept.push_back(from);
    if ((height_from <= 0) != (height_to <= 0)) {
      kept.emplace_back(from + (to - from) * (height_from / (height_from - height_to)));
    }
  }
  polygon = std::move(kept);
}

/// The part of `subject` within about `slack` of `cutter`. Treating the cutter as a thin prism
/// makes crossing, touching and coplanar triangles one case.
std::vector<Vec3> clip_to_triangle(const Corners& subject, const Corners& cutter, double slack) {
  std::vector<Vec3> polygon(subject.begin(), subject.end());
  const Vec3 normal = area_vector(cutter).normalized();
  clip_to_plane(polygon, cutter[0], normal, slack);
  clip_to_plane(polygon, cutter[0], -normal, slack);
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 edge = cutter[(i + 1) % 3] - cutter[i];
    clip_to_plane(polygon, cutter[i], edge.cross(normal).normalized(), slack);
  }
  return polygon;
}

std::vector<Vec3> distinct_corners(const std::vector<Vec3>& outline, double resolution) {
  std::vector<Vec3> corners;
  for (const Vec3& corner : outline) {
    const auto is_near = [&](const Vec3& other) { return (other - corner).norm() <= resolution; };
    if (std::ranges::none_of(corners, is_near)) corners.push_back(corner);
  }
  return corners;
}

}  // namespace

std::vector<Vec3> Crossing::outline(const TrianglePair& pair) const {
  Corners smaller = a.triangle(pair.a);
  Corners larger = b.triangle(pair.b);
  for (Vec3& corner : smaller) corner = pose_a * corner;
  for (Vec3& corner : larger) corner = pose_b * corner;
  if (area_vector(smaller).squaredNorm() > area_vector(larger).squaredNorm()) {
    std::swap(smaller, larger);
  }

  const Bounds either = bounds_of(smaller).merged(bounds_of(larger));
  const double magnitude = either.max().cwiseMax(-either.min()).maxCoeff();
  const double slack = 8 * std::numeric_limits<double>::epsilon() * magnitude;
  std::vector<Vec3> shared = clip_to_triangle(smaller, larger, slack);

  // The shared part lies in both boxes. That also confines it where the triangles are too thin
  // to have a plane.
  const Bounds both = bounds_of(smaller).intersection(bounds_of(larger));
  if (shared.empty()) shared.emplace_back(both.center());
  for (Vec3& corner : shared) corner = corner.cwiseMax(both.min()).cwiseMin(both.max());
  return shared;
}

bool Crossing::is_flush(const TrianglePair& pair) const {
  constexpr double most_tilt = 1e-4;
  const Vec3 normal_a = pose_a.linear() * area_vector(a.triangle(pair.a)).stableNormalized();
  const Vec3 normal_b = pose_b.linear() * area_vector(b.triangle(pair.b)).stableNormalized();
  return normal_a.cross(normal_b).norm() < most_tilt;
}

Bounds Crossing::region(std::span<const TrianglePair> pairs) const {
  Bounds bounds;
  for (const TrianglePair& pair : pairs) bounds.extend(bounds_of(outline(pair)));
  return bounds;
}

Json Crossing::curve_json(std::span<const TrianglePair> pairs, const Bounds& bounds) const {
  PackedPoints ends(bounds);
  const double resolution = 1e-6 * bounds.diagonal().norm();
  for (const TrianglePair& pair : pairs) {
    const std::vector<Vec3> corners = distinct_corners(outline(pair), resolution);
    const std::size_t segments = corners.size() == 2 ? 1 : corners.size();
    for (std::size_t i = 0; i < segments; ++i) {
      ends.add_point(corners[i]);
      ends.add_point(corners[(i + 1) % corners.size()]);
    }
  }
  return ends.json();
}

}  // namespace graze::cli
