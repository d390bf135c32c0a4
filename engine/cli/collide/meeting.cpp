#include "collide/meeting.hpp"

#include <array>
#include <limits>
#include <span>
#include <utility>

#include "common/text.hpp"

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

Inner find_inner(const MeshFile& a, const MeshFile& b, const Pose& pose_b) {
  const Pose in_place = Pose::Identity();
  if (!intersects(a.model, in_place, b.model, pose_b)) return Inner::neither;
  const Model surface_b(b.mesh);
  return intersects(a.model, in_place, surface_b, pose_b) ? Inner::b : Inner::a;
}

}  // namespace

Meeting::Meeting(const MeshFile& file_a, const MeshFile& file_b, const Pose& pose)
    : a(file_a),
      b(file_b),
      pose_b(pose),
      pairs(intersecting_triangles(a.model, Pose::Identity(), b.model, pose)),
      inner(pairs.empty() ? find_inner(a, b, pose) : Inner::neither) {
  for (const TrianglePair& pair : pairs) region.extend(bounds_of(shared_outline(pair)));
}

std::vector<Vec3> Meeting::shared_outline(const TrianglePair& pair) const {
  Corners smaller = a.model.triangle(pair.a);
  Corners larger = b.model.triangle(pair.b);
  for (Vec3& corner : larger) corner = pose_b * corner;
  if (area_vector(smaller).squaredNorm() > area_vector(larger).squaredNorm()) {
    std::swap(smaller, larger);
  }

  const Bounds either = bounds_of(smaller).merged(bounds_of(larger));
  const double magnitude = either.max().cwiseMax(-either.min()).maxCoeff();
  const double slack = 8 * std::numeric_limits<double>::epsilon() * magnitude;
  std::vector<Vec3> outline = clip_to_triangle(smaller, larger, slack);

  // The shared part lies in both boxes. That also confines it where the triangles are too thin
  // to have a plane.
  const Bounds both = bounds_of(smaller).intersection(bounds_of(larger));
  if (outline.empty()) outline.emplace_back(both.center());
  for (Vec3& corner : outline) corner = corner.cwiseMax(both.min()).cwiseMin(both.max());
  return outline;
}

Vec3 Meeting::shared_point(const TrianglePair& pair) const {
  const std::vector<Vec3> outline = shared_outline(pair);
  Vec3 offset = Vec3::Zero();
  for (const Vec3& corner : outline) offset += corner - outline.front();
  return outline.front() + offset / static_cast<double>(outline.size());
}

std::string Meeting::verdict() const {
  if (inner == Inner::a) return "The solids meet: A, or a piece of it, lies inside B.";
  if (inner == Inner::b) return "The solids meet: B, or a piece of it, lies inside A.";
  if (pairs.empty())
    return a.model.options().solid ? "The solids do not meet." : "The surfaces do not meet.";
  return "The surfaces meet in " + format_count(pairs.size(), "pair") + " of triangles.";
}

std::string Meeting::whereabouts() const {
  const auto span = [size = smaller_radius(a, b)](const Bounds& bounds) {
    return "from " + format_point(bounds.min(), size) + " to " + format_point(bounds.max(), size);
  };
  if (!pairs.empty()) return "They meet in the box " + span(region) + ".";
  return "A reaches " + span(a.bounds) + ",\nand B " + span(bounds_at(b.mesh, pose_b)) + ".";
}

}  // namespace graze::cli
