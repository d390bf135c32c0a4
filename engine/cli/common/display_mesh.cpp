#include "common/display_mesh.hpp"

#include "graze/tessellate.hpp"

namespace graze::cli {

TriangleMesh display_mesh(ShapeRef shape, const Pose& pose, const Aabb<3>& others) {
  const auto* half_space = shape.get_if<HalfSpace>();
  if (half_space == nullptr) return tessellate(shape, 48);

  const double scale = half_space->normal().stableNorm();
  const Vec3 normal = half_space->normal() / scale;
  Vec3 center = pose.inverse() * others.center();
  center -= (normal.dot(center) - half_space->offset() / scale) * normal;
  const double diagonal = others.size().norm();
  const Vec3 u = (diagonal > 0 ? 0.6 * diagonal : 1) * normal.unitOrthogonal();
  const Vec3 v = normal.cross(u);
  return {{center - u - v, center + u - v, center + u + v, center - u + v}, {{0, 1, 2}, {0, 2, 3}}};
}

}  // namespace graze::cli
