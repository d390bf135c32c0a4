#include "base/public_types.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "graze/error.hpp"

namespace graze::detail {
namespace {

constexpr double max_skew = 1e-5;

double determinant(const std::array<Point, 3>& rows) {
  return dot(rows[0], cross(rows[1], rows[2]));
}

[[noreturn]] void refuse(const Placement& placement, std::string_view name) {
  const auto is_finite = [](const Point& p) {
    return std::isfinite(p[0]) && std::isfinite(p[1]) && std::isfinite(p[2]);
  };
  std::ostringstream message;
  message << name;
  if (!is_finite(placement.translation)) {
    message << " has a translation that is not finite";
  } else if (!std::ranges::all_of(placement.rotation, is_finite)) {
    message << " has a rotation that is not finite";
  } else if (placement.skew > max_skew) {
    message << " is not a rotation: an entry of R'R - I is " << placement.skew << ", above "
            << max_skew;
  } else if (determinant(placement.rotation) < 0) {
    message << " is not a rotation: it mirrors";
  } else {
    message << " has a translation beyond " << max_coordinate;
  }
  throw Error(ErrorCode::invalid_pose, message.str());
}

}  // namespace

Placement checked_placement(const Pose& pose, std::string_view name) {
  // Read as plain numbers: the caller's flags decide how Eigen aligns a pose.
  const double* m = pose.data();
  // GCC would clear it first if it had an initialiser, which takes a quarter of the time.
  Placement placement;
  for (int i = 0; i < 3; ++i) placement.rotation[i] = {m[i], m[4 + i], m[8 + i]};
  placement.translation = {m[12], m[13], m[14]};
  placement.skew = skew_of(placement.rotation);
  // A NaN anywhere in the rotation reaches the determinant, and fails that comparison.
  const bool valid = placement.skew <= max_skew && determinant(placement.rotation) > 0 &&
                     std::abs(m[12]) <= max_coordinate && std::abs(m[13]) <= max_coordinate &&
                     std::abs(m[14]) <= max_coordinate;
  if (!valid) refuse(placement, name);
  return placement;
}

void check_longest_side(double side, std::string_view name) {
  if (side == 0 || side >= min_size) return;
  std::ostringstream message;
  message << name << " is only " << side << " across; the limit is " << min_size;
  throw Error(ErrorCode::invalid_shape, message.str());
}

}  // namespace graze::detail
