#pragma once

#include "graze/pose.hpp"
#include "graze/shape.hpp"

namespace graze {

/// In the shape's own frame.
struct MassProperties {
  double mass = 0;                                    ///< The density times the volume.
  Vec3 center = Vec3::Zero();                         ///< The centre of mass.
  Eigen::Matrix3d inertia = Eigen::Matrix3d::Zero();  ///< About `center`.
};

/// For an even density. A mesh that encloses something counts as filled, solid or not, and
/// whichever way it is wound. Where its shells overlap they count once, to 0.5%. A sheet, an open
/// bowl or a flat shape is a shell as thick as a hundredth of the root of its area. Where a
/// compound's parts or a cloud's balls overlap, each counts. Throws `Error` for a half-space, a
/// height field, a shape with no area, or a density that is not positive and finite.
MassProperties mass_properties(ShapeRef shape, double density = 1);

}  // namespace graze
