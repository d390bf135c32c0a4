#pragma once

#include "graze/pose.hpp"

namespace graze::test {

inline Pose moved_to(const Vec3& position) { return Pose(Eigen::Translation3d(position)); }

}  // namespace graze::test
