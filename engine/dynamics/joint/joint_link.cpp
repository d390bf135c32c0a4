// A joint as a link of an `Articulation`.

#include "dynamics/joint/joint_rows.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

/// How far a unit quaternion moves a point.
Point displacement_by(const Quaternion& turn, const Point& point) {
  return 2 * cross(turn.v, turn.w * point + cross(turn.v, point));
}

}  // namespace

bool JointRows::can_link() const {
  if (type() == JointType::distance || is_broken_ ||
      !(joint_->limits.lower < joint_->limits.upper) || joint_->forces[lower_limit] != 0 ||
      joint_->forces[upper_limit] != 0)
    return false;
  if (joint_->is_plain) return true;
  const JointOptions& options = joint_->options;
  const bool is_spent =
      options.drive &&
      !(tuning::leeway * scale_ * std::abs(joint_->forces[driving]) < options.drive->max_force);
  return type() != JointType::ball && !options.follows && options.friction == 0 && !is_spent &&
         std::min(options.break_force, options.break_torque) == infinity;
}

Velocity JointRows::free_axis() const {
  if (type() == JointType::slider) return {now().direction, {}};
  if (type() == JointType::fixed) return {};
  // That is the axis on `b`, about which the two locks exert no moment.
  const double per_size = 1 / size_;
  return {{}, cross(per_size * now().turns[0].about, per_size * now().turns[1].about)};
}

Velocity JointRows::shortfall(double closing) const {
  const double kept = 1 - closing;
  Velocity lack;
  if (now().is_pinned()) {
    lack.linear = kept * now().apart - next().apart;
  } else {
    for (std::size_t i = 0; i < 2; ++i) {
      const double way =
          kept * dot(now().apart, now().across[i]) - dot(next().apart, next().across[i]);
      lack.linear = lack.linear + way * now().across[i];
    }
  }
  for (std::size_t i = 0; i < std::min<std::size_t>(now().turn_count, 3); ++i) {
    const auto& [value, about] = now().turns[i];
    lack.angular =
        lack.angular + ((kept * value - next().turns[i].value) / (size_ * size_)) * about;
  }
  return lack;
}

bool JointRows::is_slight(const Velocity& displacement) const {
  return std::max(max_norm(displacement.linear), size_ * max_norm(displacement.angular)) <=
         tuning::near * tolerance_;
}

JointRows::Spring JointRows::spring(double duration, bool is_first_half) const {
  Spring sum;
  if (is_plain_) return sum;
  const Axis& axis = now().position.axis;
  const double rate = axis.rate(a_->velocity, b_->velocity);
  sum.firmness = joint_->options.damping * duration / 2;
  sum.impulse = joint_->applied_force * duration / 2 - sum.firmness * rate;
  const std::optional<Drive>& drive = joint_->options.drive;
  if (!drive || drive->stiffness + drive->damping == 0) return sum;
  for (SolverBody* side : {a_, b_}) side->weigh(duration);
  const auto [on_a, on_b] = jacobian_of(*a_, *b_, axis);
  const SpringRow row = drive_row(dot(on_a, on_a) + dot(on_b, on_b), duration, is_first_half);
  return {sum.impulse + (row.target - rate) / row.softness, sum.firmness + 1 / row.softness,
          row.target, drive->max_force * row.softness * duration / 2};
}

bool JointRows::is_within_limits() const {
  const double slack = tuning::touching * tolerance_;
  const double position = next().position.value;
  return is_bare_ball_ || (scale_ * (joint_->limits.lower - position) < slack &&
                           scale_ * (position - joint_->limits.upper) < slack);
}

void JointRows::bear_first_half(const Velocity& impulse, double duration) {
  const Velocity own = is_plain_ ? impulse : impulse - (duration / 2) * applied();
  has_rows_ = false;
  force_ = own.linear;
  torque_ = own.angular;
}

void JointRows::bear_second_half(const Velocity& impulse, double duration) {
  total_forces(is_plain_ ? impulse : impulse - (duration / 2) * applied(), duration);
}

void JointRows::find_lock_forces(std::span<double> forces) const {
  for (std::size_t i = 0; i < now().shift_count; ++i)
    forces[first_lock + i] = now().is_pinned() ? force_[i] : dot(force_, now().across[i]);
  for (std::size_t i = 0; i < std::min<std::size_t>(now().turn_count, 3); ++i)
    forces[first_lock + now().shift_count + i] =
        dot(torque_, now().turns[i].about) / (size_ * size_);
}

void JointRows::leave_link() {
  if (!has_rows_) {
    begin_rows();
    find_lock_forces(forces_);
  }
  for_each_slot([&](std::size_t slot) { first_impulses_[slot] = 0; });
  guesses_ = {};
}

Velocity JointRows::expected_shortfall(double duration, double closing) const {
  const Quaternion& turn_a = a_->expected_turn;
  const Quaternion& turn_b = b_->expected_turn;
  const JointAxes& axes = now();
  Point apart = axes.apart + duration * (b_->mean.linear - a_->mean.linear) +
                (displacement_by(turn_b, axes.arm_b) - displacement_by(turn_a, axes.arm_a));
  if (!axes.is_pinned()) apart = apart + displacement_by(turn_a.inverse(), apart);
  Velocity lack{(1 - closing) * axes.apart - apart, {}};
  if (axes.turn_count == 0) return lack;
  const Quaternion between = turn_a.inverse() * turn_b;
  lack.angular = type() == JointType::hinge
                     ? cross(displacement_by(between, free_axis().angular), free_axis().angular)
                     : -2 * between.v;
  for (std::size_t i = 0; i < std::min<std::size_t>(axes.turn_count, 3); ++i) {
    const auto& [value, about] = axes.turns[i];
    lack.angular = lack.angular - (closing * value / (size_ * size_)) * about;
  }
  return lack;
}

}  // namespace graze::detail
