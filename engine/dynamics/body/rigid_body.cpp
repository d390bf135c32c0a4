#include "dynamics/body/rigid_body.hpp"

#include <limits>

#include "base/public_types.hpp"

namespace graze::detail {

Pose RigidBody::pose() const {
  Pose result = Pose::Identity();
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) result(i, j) = rotation[i][j];
    result(i, 3) = origin[i];
  }
  return result;
}

Point RigidBody::momentum_of(const Point& angular_velocity) const {
  Point along_axes = times(principal_axes, transposed_times(rotation, angular_velocity));
  for (int i = 0; i < 3; ++i) along_axes[i] /= inverse_moments[i];
  return times(rotation, transposed_times(principal_axes, along_axes));
}

void RigidBody::place(const Pose& new_pose) {
  const Placement placement = checked_placement(new_pose, "its pose");
  const Eigen::Quaterniond q(new_pose.linear());
  transform.turn = Quaternion{q.w(), {q.x(), q.y(), q.z()}}.unit();
  transform.center = placement.translation + times(transform.turn.matrix(), to_point(mass.center));
  follow_transform();
  origin = placement.translation;
  was_placed = true;
  travel = std::numeric_limits<double>::infinity();
}

void RigidBody::follow_transform() {
  rotation = transform.turn.matrix();
  origin = transform.center - times(rotation, to_point(mass.center));
  inverse_inertia = {};
  for (int i = 0; i < 3; ++i) {
    inverse_inertia =
        plus_square(inverse_inertia, inverse_moments[i], times(rotation, principal_axes[i]));
  }
}

// Free rotation splits into a turn about the angular momentum and turns about two principal axes.
// Each keeps the momentum exactly, and their symmetric product keeps the energy from drifting.
void RigidBody::advance(const Velocity& during, const Velocity& after, double duration) {
  transform.center = transform.center + duration * during.linear;
  velocity = after;
  travel = radius > lever ? radius : duration * during.speed_within(lever);
  if (!is_dynamic()) {
    transform.turn = (Quaternion::by(duration * during.angular) * transform.turn).unit();
    return follow_transform();
  }
  const Point momentum = momentum_of(during.angular);
  const Point momentum_after = momentum_of(after.angular);
  Point local = transposed_times(rotation, momentum);
  for (const auto& [axis, share] : {std::pair(0, 0.5), std::pair(2, 1.0), std::pair(0, 0.5)}) {
    const double rate =
        (inverse_moments[axis] - inverse_moments[1]) * dot(principal_axes[axis], local);
    const Quaternion turn = Quaternion::by((share * duration * rate) * principal_axes[axis]);
    transform.turn = transform.turn * turn;
    local = turn.inverse().applied_to(local);
  }
  transform.turn =
      (Quaternion::by((duration * inverse_moments[1]) * momentum) * transform.turn).unit();
  follow_transform();
  velocity.angular = times(inverse_inertia, momentum_after);
  measure_speed();
}

}  // namespace graze::detail
