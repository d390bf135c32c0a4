#include "common/display_mesh.hpp"

#include "common/mesh_file.hpp"
#include "graze/bounds.hpp"
#include "graze/tessellate.hpp"

namespace graze::cli {
namespace {

TriangleMesh boundary_square(const HalfSpace& half_space, const Pose& pose, const Aabb<3>& others) {
  const double scale = half_space.normal().stableNorm();
  const Vec3 normal = half_space.normal() / scale;
  Vec3 center = pose.inverse() * others.center();
  center -= (normal.dot(center) - half_space.offset() / scale) * normal;
  const double diagonal = others.size().norm();
  const Vec3 u = (diagonal > 0 ? 0.6 * diagonal : 1) * normal.unitOrthogonal();
  const Vec3 v = normal.cross(u);
  return {{center - u - v, center + u - v, center + u + v, center - u + v}, {{0, 1, 2}, {0, 2, 3}}};
}

}  // namespace

bool is_bounded(ShapeRef shape) { return bounding_box(shape, Pose::Identity()).max().allFinite(); }

TriangleMesh display_mesh(ShapeRef shape, const Pose& pose, const Aabb<3>& others) {
  if (const auto* half_space = shape.get_if<HalfSpace>()) {
    return boundary_square(*half_space, pose, others);
  }
  const auto* compound = shape.get_if<Compound>();
  if (compound == nullptr || is_bounded(shape)) return tessellate(shape, 48);

  TriangleMesh whole;
  for (const Compound::Part& part : compound->parts()) {
    const Pose own = part.pose;
    append_mesh(whole, display_mesh(part.shape, pose * own, others), own);
  }
  return whole;
}

}  // namespace graze::cli
