#include "robot/model/rigid.hpp"

namespace graze::detail::robot {

Placement turned_to(const Point& axis) {
  Point x{};
  x[(greatest_axis(magnitudes(axis)) + 1) % 3] = 1;
  x = x - dot(x, axis) * axis;
  x = x / length(x);
  return inverted({{x, cross(axis, x), axis}, {}});
}

Placement straightened(Placement placement) {
  // Each step of Newton's iteration, R (3 - R'R) / 2, squares the skew.
  for (int step = 0; step < 3 && placement.skew > 8 * epsilon; ++step) {
    const Placement before = placement;
    for (Point& row : placement.rotation)
      row = 1.5 * row - 0.5 * before.unrotated(before.rotated(row));
    placement.skew = skew_of(placement.rotation);
  }
  return placement;
}

Point roll_pitch_yaw(const Matrix& rotation) {
  // The yaw is taken out first, so that the roll is right even where the pitch is a quarter turn.
  const double yaw = std::atan2(rotation[1].x, rotation[0].x);
  const Point first = std::cos(yaw) * rotation[0] + std::sin(yaw) * rotation[1];
  const Point second = std::cos(yaw) * rotation[1] - std::sin(yaw) * rotation[0];
  return {std::atan2(-second.z, second.y), std::atan2(-rotation[2].x, first.x), yaw};
}

StoredPose pose_of(const Placement& placement) {
  StoredPose pose = StoredPose::Identity();
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) pose(i, j) = placement.rotation[i][j];
    pose(i, 3) = placement.translation[i];
  }
  return pose;
}

}  // namespace graze::detail::robot
