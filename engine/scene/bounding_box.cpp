#include <limits>

#include "base/placement.hpp"
#include "graze/bounds.hpp"
#include "scene/body.hpp"

namespace graze {

Aabb3 detail::to_aabb(const Bounds& box) {
  const Vec3 far = Vec3::Constant(std::numeric_limits<double>::infinity());
  if (box.is_all_space()) return {-far, far};
  return {to_vec3(box.min), to_vec3(box.max)};
}

Aabb3 bounding_box(ShapeRef shape, const Pose& pose) {
  detail::Bounds box;
  detail::find_bounds(shape, detail::checked_placement(pose, "the pose"), 0, box);
  return detail::to_aabb(box);
}

}  // namespace graze
