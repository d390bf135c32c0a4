#pragma once

// The step from the public Eigen types to the plain ones, where poses are checked.

#include <string_view>

#include "base/point.hpp"
#include "graze/pose.hpp"

namespace graze::detail {

inline Point to_point(const Vec3& v) { return {v[0], v[1], v[2]}; }
inline Vec3 to_vec3(const Point& p) { return {p[0], p[1], p[2]}; }

/// Throws `Error`, with `name` in its message, unless the pose is finite and a rotation.
Placement checked_placement(const Pose& pose, std::string_view name);

/// The product of two placements, `inner` first.
Placement composed(const Placement& outer, const Placement& inner);

}  // namespace graze::detail
