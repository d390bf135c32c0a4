#pragma once

#include <span>

#include "graze/pose.hpp"

namespace graze::cli {

/// The quaternion may have any length. Throws `Error` if that is zero.
Eigen::Matrix3d rotation_of_quaternion(std::span<const double> wxyz);

}  // namespace graze::cli
