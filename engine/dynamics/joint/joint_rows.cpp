#include "dynamics/joint/joint_rows.hpp"

#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

/// The part of a value for each slot that belongs to the pin.
template <std::size_t Size>
Point of_pin(const std::array<double, Size>& values) {
  return {values[first_lock], values[first_lock + 1], values[first_lock + 2]};
}

}  // namespace

JointRows::JointRows(const Joint& joint, std::uint32_t slot_a, std::uint32_t slot_b,
                     std::span<SolverBody> bodies, double expected, double step)
    : loop_rank(joint.loop_rank),
      joint_(&joint),
      slots_{slot_a, slot_b},
      a_(&bodies[slot_a]),
      b_(&bodies[slot_b]),
      tolerance_(infinity),
      step_(step),
      size_(infinity),
      is_broken_(joint.is_broken),
      is_plain_(joint.is_plain && joint.applied_force == 0),
      is_bare_ball_(joint.type == JointType::ball && joint.limits.upper == infinity),
      force_(joint.force),
      torque_(joint.torque) {
  for (const SolverBody* side : {a_, b_}) {
    if (!side->body->is_dynamic()) continue;
    tolerance_ = std::min(tolerance_, side->body->tolerance);
    size_ = std::min(size_, side->body->radius);
  }
  // Between bodies that cannot give way, the joint is only measured, and any unit will do.
  if (size_ == infinity) size_ = tolerance_ = 1;
  scale_ = joint.is_angular() ? size_ : 1;
  axes_[present_].position.value = expected;
  follow();
}

void JointRows::begin_rows() {
  for_each_slot([&](std::size_t slot) {
    forces_[slot] = joint_->forces[slot];
    impulses_[slot] = 0;
  });
  has_rows_ = true;
}

void JointRows::measure(JointAxes& axes, const Frame& at_a, const Frame& at_b) const {
  const JointAxes::Side a{*a_->body, at_a};
  const JointAxes::Side b{*b_->body, at_b};
  if (is_bare_ball_) return axes.measure_anchors(*joint_, a, b);
  axes.measure(*joint_, a, b, now().position.value, size_);
}

void JointRows::follow() {
  measure(axes_[present_], a_->now, b_->now);
  gap_ = -1;
}

void JointRows::look_ahead() {
  measure(axes_[1 - present_], a_->next, b_->next);
  next_gap_ = -1;
}

template <class Visit>
void JointRows::for_each_constraint(bool is_next, const Visit& visit) const {
  if (is_broken_) return;
  const JointAxes& axes = is_next ? next() : now();
  axes.for_each_lock([&](std::size_t i, const Coordinate& lock) { visit(first_lock + i, lock); });
  if (is_bare_ball_) return;
  const auto beyond = [&](double value, double sign) -> Coordinate {
    return {sign * scale_ * (axes.position.value - value),
            axes.position.axis.scaled(sign * scale_)};
  };
  const auto [lower, upper] = joint_->limits;
  if (lower > -infinity) visit(lower_limit, beyond(lower, 1));
  if (upper < infinity && upper > lower) visit(upper_limit, beyond(upper, -1));
  if (leader_ == nullptr || leader_->is_broken_) return;
  const Follows& follows = *joint_->options.follows;
  const double led = (is_next ? leader_->next() : leader_->now()).position.value;
  visit(following, beyond(follows.ratio * led + follows.offset, 1));
}

JointRows::Place JointRows::place_after(double time) const {
  const Frame at_a = a_->after(time);
  const Frame at_b = b_->after(time);
  JointAxes axes{};
  measure(axes, at_a, at_b);
  return {joint_->type, {at_a.center + axes.arm_a, at_b.center + axes.arm_b}, axes.direction};
}

double JointRows::gap_at(bool is_next) const {
  double most = is_pinned() ? max_norm((is_next ? next() : now()).apart) : 0;
  for_each_constraint(is_next, [&](std::size_t slot, const Coordinate& start) {
    most = std::max(most, is_one_sided(slot) ? -start.value : std::abs(start.value));
  });
  return a_->is_free || b_->is_free ? most / tolerance_ : 0;
}

bool JointRows::is_one_sided(std::size_t slot) const {
  return (slot == lower_limit || slot == upper_limit) &&
         joint_->limits.lower < joint_->limits.upper;
}

/// A blow seldom turns a joint further than expected by more than `tuning::turn` in a substep.
bool JointRows::is_out_of_reach(std::size_t slot, double value) const {
  return is_one_sided(slot) && value > tuning::turn * scale_ && joint_->is_angular();
}

Axis JointRows::leader_axis() const {
  return leader_->now().position.axis.scaled(-scale_ * joint_->options.follows->ratio);
}

double JointRows::rate_of(std::size_t slot, const Axis& axis) const {
  const double own = axis.rate(a_->mean, b_->mean);
  return slot == following ? own + leader_axis().rate(leader_->a_->mean, leader_->b_->mean) : own;
}

void JointRows::accelerate(double duration) const {
  if (is_plain_ || is_broken_) return;
  const Axis impulse = now().position.axis.scaled(duration * joint_->applied_force);
  a_->kick(-impulse.linear, -impulse.angular_a);
  b_->kick(impulse.linear, impulse.angular_b);
}

void JointRows::begin(Problem& problem, const Point& pin_target, const Point& pin_impulse) {
  rows_.fill(no_index);
  problem.begin_block(slots_[0], slots_[1], tolerance_,
                      size_ * length(b_->mean.angular - a_->mean.angular));
  pin_ =
      is_pinned() ? problem.add_pin(now().lever(), now().arm_b, pin_target, pin_impulse) : no_index;
}

Row& JointRows::add_constraint(Problem& problem, std::size_t slot, const Axis& axis, double target,
                               double impulse) {
  if (slot == following) problem.begin_block(slots_[0], slots_[1], tolerance_);
  rows_[slot] = problem.row_count();
  Row& row = problem.add_row(axis, target, impulse);
  if (is_one_sided(slot)) row.low = 0;
  if (slot == following) {
    problem.couple(leader_->slots_[0], leader_->slots_[1], leader_axis());
    problem.begin_block(slots_[0], slots_[1], tolerance_);
  }
  return row;
}

void JointRows::add_for_positions(Problem& problem, double duration, double closing,
                                  bool is_passive) {
  const double time = half_time(duration, true);
  const Point offset = is_passive ? now().apart : next().apart - duration * pin_rate();
  for (std::size_t i = 0; i < 3; ++i) offsets_[first_lock + i] = offset[i];
  begin(problem, (1 / duration) * ((1 - closing) * now().apart - offset), time * of_pin(forces_));
  for_each_constraint(true,
                      [&](std::size_t slot, const Coordinate& end) { offsets_[slot] = end.value; });
  for_each_constraint(false, [&](std::size_t slot, const Coordinate& start) {
    if (is_out_of_reach(slot, std::min(start.value, offsets_[slot]))) return;
    const double error = is_one_sided(slot) ? std::min(start.value, 0.0) : start.value;
    const double wanted = error - closing * error;
    offsets_[slot] =
        is_passive ? start.value : offsets_[slot] - duration * rate_of(slot, start.axis);
    add_constraint(problem, slot, start.axis, (wanted - offsets_[slot]) / duration,
                   forces_[slot] * time);
  });
  if (!now().is_pinned()) add_sway(problem, duration);
  if (is_plain_) return;
  add_drive(problem, duration, true);
  add_damping(problem, time);
  add_friction(problem, time, true);
}

bool JointRows::went_as_expected(double duration, double tolerances) const {
  std::array<double, driving> errors;
  for_each_constraint(false, [&](std::size_t slot, const Coordinate& start) {
    errors[slot] =
        rows_[slot] == no_index ? 0 : offsets_[slot] + duration * rate_of(slot, start.axis);
  });
  bool is_close = !is_pinned() || max_norm(next().apart - of_pin(offsets_) -
                                           duration * pin_rate()) <= tolerances * tolerance_;
  for_each_constraint(true, [&](std::size_t slot, const Coordinate& end) {
    if (is_one_sided(slot) && end.value >= 0) return;
    is_close &= std::abs(end.value - errors[slot]) <= tolerances * tolerance_;
  });
  return is_close;
}

/// Of the stored impulses, on `b` and with the opposite sign on `a`.
JointRows::Wrench JointRows::wrench() const {
  Wrench sum;
  if (now().is_pinned()) {
    const Point force = of_pin(impulses_);
    sum = {force, cross(now().lever(), force), cross(now().arm_b, force)};
  }
  const auto add = [&](const Axis& axis, double impulse) {
    sum = {sum.force + impulse * axis.linear, sum.moment_a + impulse * axis.angular_a,
           sum.moment_b + impulse * axis.angular_b};
  };
  now().for_each_lock(
      [&](std::size_t i, const Coordinate& lock) { add(lock.axis, impulses_[first_lock + i]); });
  if (is_plain_ && is_bare_ball_) return sum;
  double along = impulses_[lower_limit] - impulses_[upper_limit];
  if (!is_plain_) {
    const auto resistance = [&](std::size_t i) {
      return impulses_[first_friction + i] + impulses_[first_damping + i];
    };
    along += impulses_[following] + impulses_[driving];
    if (joint_->type == JointType::ball) {
      add(Axis::about({resistance(0), resistance(1), resistance(2)}), scale_);
    } else {
      along += resistance(0);
    }
  }
  for (std::size_t i = 0; i < 2 && joint_->type == JointType::distance; ++i)
    add(now().sway_axis(i), impulses_[first_sway + i]);
  if (along != 0) add(now().position.axis, scale_ * along);
  return sum;
}

bool JointRows::tightens(double duration) {
  return !is_broken_ &&
         tightens(duration, (1 / half_time(duration, true)) *
                                (now().is_pinned() ? of_pin(impulses_) : wrench().force));
}

void JointRows::kick(double duration, bool is_rough) {
  has_pressed_ = {impulses_[lower_limit] != 0, impulses_[upper_limit] != 0};
  for_each_slot([&](std::size_t slot) {
    if (slot < driving) {
      guesses_[slot] = impulses_[slot];
      if (is_rough)
        guesses_[slot] = std::exchange(impulses_[slot], 0) + forces_[slot] * duration / 2;
    }
    first_impulses_[slot] = impulses_[slot];
  });
  if (is_broken_) return;
  const Wrench sum = wrench();
  a_->kick(-sum.force, -sum.moment_a);
  b_->kick(sum.force, sum.moment_b);
  force_ = sum.force;
  torque_ = sum.moment_b - cross(now().arm_b, sum.force);
  if (is_plain_ || impulses_[following] == 0) return;
  const Axis led = leader_axis().scaled(impulses_[following]);
  leader_->a_->kick(-led.linear, -led.angular_a);
  leader_->b_->kick(led.linear, led.angular_b);
}

void JointRows::leap(double duration) {
  if (is_broken_) return;
  const double per_time = 1 / half_time(duration, true);
  for_each_slot([&](std::size_t slot) { forces_[slot] = per_time * impulses_[slot]; });
  const Wrench sum = wrench();
  force_ = per_time * sum.force;
  torque_ = per_time * (sum.moment_b - cross(now().arm_b, sum.force));
}

void JointRows::add_for_velocities(Problem& problem, double duration) {
  begin(problem, {}, of_pin(guesses_));
  for_each_constraint(false, [&](std::size_t slot, const Coordinate& start) {
    const double first = first_impulses_[slot];
    if (is_one_sided(slot) && !has_pressed_[slot - lower_limit] &&
        start.value > tuning::touching * tolerance_)
      return;
    Row& row = add_constraint(problem, slot, start.axis, 0, guesses_[slot]);
    if (is_one_sided(slot)) row.low = -first;
  });
  if (!now().is_pinned()) add_sway(problem, duration);
  if (is_plain_) return;
  add_drive(problem, duration, false);
  add_damping(problem, duration / 2);
  add_friction(problem, duration / 2, false);
}

void JointRows::finish(double duration) {
  if (is_broken_) return;
  const double per_time = 1 / (lag() + duration);
  for_each_slot([&](std::size_t slot) {
    forces_[slot] = per_time * (first_impulses_[slot] + impulses_[slot]);
  });
  const Wrench sum = wrench();
  total_forces({sum.force, sum.moment_b - cross(now().arm_b, sum.force)}, duration);
}

Velocity JointRows::applied() const {
  const Axis axis = now().position.axis.scaled(joint_->applied_force);
  return {axis.linear, axis.angular_b - cross(now().arm_b, axis.linear)};
}

/// Until then, `force_` and `torque_` hold the impulse of the first half.
void JointRows::total_forces(const Velocity& second_impulse, double duration) {
  Velocity total = (1 / (lag() + duration)) * (Velocity{force_, torque_} + second_impulse);
  if (!is_plain_) total = total + applied();
  force_ = total.linear;
  torque_ = total.angular;
}

void JointRows::add_for_impact(Problem& problem) {
  begin(problem, {}, {});
  for_each_constraint(false, [&](std::size_t slot, const Coordinate& start) {
    if (!is_one_sided(slot) || start.value <= tuning::touching * tolerance_)
      add_constraint(problem, slot, start.axis, 0, 0);
  });
}

void JointRows::add_for_easing(Problem& problem) {
  // No body is moved further than its contacts are known.
  const double most = tuning::stride * tolerance_;
  const Point furthest{most, most, most};
  begin(problem, lesser(greater(-now().apart, -furthest), furthest), {});
  for_each_constraint(false, [&](std::size_t slot, const Coordinate& start) {
    if (is_out_of_reach(slot, start.value)) return;
    const double least = is_one_sided(slot) ? -infinity : -most;
    add_constraint(problem, slot, start.axis, std::clamp(-start.value, least, most), 0);
  });
}

bool JointRows::store(const Problem& problem, double duration) {
  for (std::size_t i = 0; i < 3 && pin_ != no_index; ++i)
    impulses_[first_lock + i] = problem.point(pin_).impulses[i];
  if (pin_ != no_index && is_plain_ && is_bare_ball_) return false;
  for_each_slot([&](std::size_t slot) {
    if (pin_ == no_index || slot >= first_lock + 3)
      impulses_[slot] = rows_[slot] == no_index ? 0 : problem.impulse(rows_[slot]);
  });
  return breaks(duration);
}

bool JointRows::breaks(double duration) {
  if (is_broken_ || is_plain_) return false;
  const JointOptions& options = joint_->options;
  const Wrench sum = wrench();
  const Point force = sum.force / (lag() + duration);
  const Point torque = (sum.moment_b - cross(now().arm_b, sum.force)) / (lag() + duration);
  if (length(force) <= options.break_force && length(torque) <= options.break_torque) return false;
  force_ = force;
  torque_ = torque;
  impulses_ = {};
  return is_broken_ = true;
}

bool JointRows::is_passive() const {
  return (is_plain_ || (!joint_->options.drive && joint_->applied_force == 0)) &&
         (a_->is_free || a_->start.is_zero()) && (b_->is_free || b_->start.is_zero());
}

bool JointRows::is_lossless() const {
  const auto [lower, upper] = joint_->limits;
  return is_plain_ && (lower == upper || (lower == -infinity && upper == infinity));
}

std::optional<Point> JointRows::pivot() const {
  if (type() != JointType::distance && !is_bare_ball_) return std::nullopt;
  return a_->is_free ? b_->now.center + now().arm_b : a_->now.center + now().arm_a;
}

void JointRows::write_to(Joint& joint) const {
  joint.position = now().position.value;
  if (has_rows_) {
    for_each_slot([&](std::size_t slot) { joint.forces[slot] = forces_[slot]; });
  } else {
    find_lock_forces(joint.forces);
  }
  joint.force = force_;
  joint.torque = torque_;
  joint.is_broken = is_broken_;
  joint.loop_rank = loop_rank;
}

}  // namespace graze::detail
