#pragma once

// Products of placements that are rotations to the last bits, whose skew is not worth finding.

#include "base/public_types.hpp"

namespace graze::detail::robot {

/// `outer * inner`.
[[gnu::always_inline]] inline Placement chained(const Placement& outer, const Placement& inner) {
  const auto& rows = outer.rotation;
  return {{inner.unrotated(rows[0]), inner.unrotated(rows[1]), inner.unrotated(rows[2])},
          outer.to_world(inner.translation)};
}

[[gnu::always_inline]] inline Placement inverted(const Placement& placement) {
  return {{column_of(placement, 0), column_of(placement, 1), column_of(placement, 2)},
          -placement.unrotated(placement.translation)};
}

/// A rotation whose z axis is the unit vector. It is exact for a coordinate axis.
Placement turned_to(const Point& axis);

/// The nearest rotation. Products of those that are accurate only to floats would drift.
Placement straightened(Placement placement);

/// Throws as `checked_placement` does.
inline Placement rigid_placement(const Pose& pose, std::string_view name) {
  return straightened(checked_placement(pose, name));
}

/// The turns about the fixed x, y and z axes, in that order, that make a rotation.
Point roll_pitch_yaw(const Matrix& rotation);

StoredPose pose_of(const Placement& placement);

}  // namespace graze::detail::robot
