#include "collide/meeting.hpp"

#include "common/text.hpp"

namespace graze::cli {
namespace {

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
      inner(pairs.empty() ? find_inner(a, b, pose) : Inner::neither),
      region(crossing().region(pairs)) {}

Vec3 Meeting::shared_point(const TrianglePair& pair) const {
  const std::vector<Vec3> outline = crossing().outline(pair);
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
