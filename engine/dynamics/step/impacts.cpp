// A bounce takes no time. The points that strike are first stopped, and then given the share of
// that impulse that their restitution names. That is Poisson's law, which never gains energy, with
// friction or without, and at a restitution of 1 without friction loses none.

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

/// Slower bounces would not rise above the allowed overlap, or not leave it in a thousand steps.
double GroupStepper::bounce_speed(const BodyPair& pair) const {
  if (impacts_left_ == 0 || !pair.is_bouncy()) return infinity;
  return std::max(tuning::falling_speed(length(gravity_), tuning::harmless * pair.tolerance),
                  tuning::touching * pair.tolerance / step_);
}

void GroupStepper::solve_impact(double duration, bool rebounds) {
  problem_.reset(bodies_);
  for (BodyPair* pair : close_)
    rows_of(*pair).add_for_impact(problem_, duration, bounce_speed(*pair), rebounds);
  for (JointRows& joint : own_joints()) joint.add_for_impact(problem_);
  problem_.solve({.step = step_, .substep = duration, .is_bounce = true});
  for (BodyPair* pair : close_) {
    if (!pair->material.stiffness && rows_of(*pair).store(problem_)) pauses_for_sleeper(*pair);
  }
  work_ += static_cast<double>(bodies_.size() + 2 * close_.size());
}

/// Returns whether anything bounced, or must wake to.
bool GroupStepper::strike(double duration) {
  const auto strikes = [&](BodyPair* pair) {
    return rows_of(*pair).strikes(duration, bounce_speed(*pair));
  };
  if (!has_bouncy_pair_ || std::ranges::none_of(close_, strikes)) return false;
  weigh(0);
  // Later rounds pass the blow on. They need no new contacts, as nothing moves in between.
  do {
    for (SolverBody& body : bodies_) body.velocity = body.start;
    solve_impact(duration, false);
    if (is_paused_) break;
    if (breaks_joint(step_ / 2)) continue;
    for (BodyPair* pair : close_) rows_of(*pair).record_impact();
    solve_impact(duration, true);
    for (BodyPair* pair : close_) rows_of(*pair).record_impact();
    for (SolverBody& body : bodies_) body.start = body.velocity;
    --impacts_left_;
  } while (!is_paused_ && std::ranges::any_of(close_, strikes));
  for (BodyPair* pair : close_) {
    for (ManifoldPoint& point : pair->points) point.impulse = {};
  }
  return true;
}

double GroupStepper::time_to_strike(double duration) {
  double time = duration;
  if (!has_bouncy_pair_) return time;
  for (BodyPair* pair : close_) {
    if (const double speed = bounce_speed(*pair); speed < infinity)
      time = std::min(time, rows_of(*pair).time_to_strike(duration, speed));
  }
  return time;
}

}  // namespace graze::detail
