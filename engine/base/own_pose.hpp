#pragma once

#include <cstring>

#include "graze/pose.hpp"

namespace graze::detail {

/// A copy that Eigen may compute with. The caller's flags decide how its own pose is aligned, and
/// the library's vector loads would fault on one that is aligned less.
inline Pose own_pose(const Pose& callers) {
  Pose copy;
  std::memcpy(copy.data(), callers.data(), sizeof copy);
  return copy;
}

}  // namespace graze::detail
