// The rows that push a joint along its freedom, or resist that.

#include "dynamics/joint/joint_rows.hpp"

namespace graze::detail {

SpringRow JointRows::drive_row(double weight, double duration, bool is_first_half) const {
  const Drive& drive = *joint_->options.drive;
  const auto& [position, axis] = now().position;
  return {drive.stiffness,
          drive.damping,
          drive.position - position,
          drive.velocity,
          is_first_half ? 0 : axis.rate(a_->mean, b_->mean),
          weight,
          duration};
}

void JointRows::add_drive(Problem& problem, double duration, bool is_first_half) {
  if (!joint_->options.drive || is_broken_) return;
  const Drive& drive = *joint_->options.drive;
  if (drive.stiffness + drive.damping == 0) return;
  const Axis& axis = now().position.axis;
  const double time = half_time(duration, is_first_half);
  Row& row = add_constraint(problem, driving, axis.scaled(scale_), 0, forces_[driving] * time);
  const double square = scale_ * scale_;
  const SpringRow spring = drive_row(row.weight / square, duration, is_first_half);
  row.target += scale_ * spring.target;
  row.softness = square * spring.softness * (duration / 2 / time);
  row.high = drive.max_force * time / scale_;
  row.low = -row.high;
}

void JointRows::add_damping(Problem& problem, double time) {
  if (joint_->options.damping == 0 || is_broken_) return;
  const bool is_ball = joint_->type == JointType::ball;
  for (std::size_t i = 0; i < (is_ball ? 3 : 1); ++i) {
    const Axis axis = is_ball ? Axis::about(identity_placement.rotation[i]) : now().position.axis;
    const std::size_t slot = first_damping + i;
    add_constraint(problem, slot, axis.scaled(scale_), 0, forces_[slot] * time).softness =
        scale_ * scale_ / (time * joint_->options.damping);
  }
}

void JointRows::add_friction(Problem& problem, double time, bool is_first_half) {
  if (joint_->options.friction == 0 || is_broken_) return;
  const double most = joint_->options.friction * time / scale_;
  const auto add = [&](std::size_t slot, const Axis& axis) -> Row& {
    return add_constraint(problem, slot, axis.scaled(scale_), 0, forces_[slot] * time);
  };
  if (joint_->type == JointType::ball) {
    for (std::size_t i = 0; i < 3; ++i)
      add(first_friction + i, Axis::about(identity_placement.rotation[i]));
    return problem.bound_together(3, most);
  }
  Row& row = add(first_friction, now().position.axis);
  const double spent = is_first_half ? 0 : first_impulses_[first_friction];
  const double whole = is_first_half ? most : most * (2 + lag() / time);
  row.low = -whole - spent;
  row.high = whole - spent;
}

}  // namespace graze::detail
