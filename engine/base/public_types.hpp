#pragma once

// The step from the public Eigen types to the plain ones, where poses are checked.

#include <cstring>
#include <string_view>

#include "base/placement.hpp"
#include "graze/pose.hpp"

namespace graze::detail {

inline Point to_point(const Vec3& v) { return {v[0], v[1], v[2]}; }
inline Vec3 to_vec3(const Point& p) { return {p[0], p[1], p[2]}; }

/// Throws `Error`, with `name` in its message, unless the pose is finite and a rotation.
Placement checked_placement(const Pose& pose, std::string_view name);

/// Throws `Error`, which starts with `name`, if a shape is smaller than `min_size` and no point.
void check_longest_side(double side, std::string_view name);

/// A copy that Eigen may compute with. The caller's flags decide how its own pose is aligned, and
/// the library's vector loads would fault on one that is aligned less.
inline Pose own_pose(const Pose& callers) {
  Pose copy;
  std::memcpy(copy.data(), callers.data(), sizeof copy);
  return copy;
}

}  // namespace graze::detail
