// What the solver leaves, and what a jump causes, is undone by a displacement.

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

/// What has taken a glancing blow may have turned into the other body since.
void GroupStepper::follow_glances(double duration) {
  find_due(close_, [](BodyPair& pair, const SolverBody& /*a*/, const SolverBody& /*b*/) {
    return std::exchange(pair.has_glanced, false);
  });
  if (due_.size() == 0) return;
  search_due([&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    pair.find_points(a, b, duration);
  });
  smooth_seams();
}

void GroupStepper::ease(double duration) {
  follow_glances(duration);
  const bool ends_step = duration == left_;
  if (!needs_easing(ends_step)) return;
  // A long displacement can make an overlap of its own.
  const double allowed = ends_step ? tuning::harmless : tuning::margin / 2;
  const auto has_sunk = [&](const BodyPair* pair) {
    const bool is_paced = pair->former_gap < -tuning::margin * pair->tolerance;
    return !pair->material.stiffness &&
           pair->least_gap < (is_paced ? pair->former_gap : 0) - allowed * pair->tolerance;
  };
  int rounds = tuning::attempts;
  do {
    solve_easing(duration);
    displace();
  } while (--rounds > 0 && std::ranges::any_of(close_, has_sunk));
}

/// A heap always has some shallow overlaps, and leaves those to the next first half.
bool GroupStepper::needs_easing(bool ends_step) {
  const double joint_gap = is_heap() && !ends_step ? tuning::margin : tuning::harmless;
  const auto is_too_deep = [&](BodyPair* pair) {
    return rows_of(*pair).is_too_deep() && !(is_heap() && rows_of(*pair).is_shallow());
  };
  return std::ranges::any_of(close_, is_too_deep) || widest_joint_gap() > joint_gap;
}

/// Sets each body's `mean` to the least displacement that undoes overlaps and gaps in joints.
void GroupStepper::solve_easing(double duration) {
  for (SolverBody& body : bodies_) body.velocity = {};
  problem_.reset(bodies_);
  for (BodyPair* pair : close_) {
    // An old, deep overlap goes at a pace that does not depend on the step, unless gravity sets
    // none. What this substep added goes at once.
    const double most = tuning::margin * pair->tolerance;
    const double pace = tuning::falling_speed(length(gravity_), tuning::stride * pair->tolerance);
    const bool is_paced = pair->least_gap < -most && pace * step_ > tuning::skin * most;
    rows_of(*pair).add_for_easing(problem_,
                                  std::max(is_paced ? std::min(pace * duration, most) : most,
                                           pair->former_gap - pair->least_gap));
  }
  for (JointRows& joint : own_joints()) joint.add_for_easing(problem_);
  problem_.solve({.step = 1, .substep = 1, .is_easing = true});

  // An overlap near a joint's axis asks for a turn so wide that the rows no longer describe it.
  double share = 1;
  for (const SolverBody& body : own_bodies()) {
    const double turn = length(body.velocity.angular);
    if (body.is_jointed && turn * share > tuning::small_turn) share = tuning::small_turn / turn;
  }
  for (SolverBody& body : bodies_) body.mean = share * body.velocity;
}

/// Moves the bodies by their `mean`, and changes no momentum.
void GroupStepper::displace() {
  for_each(bodies_, [](SolverBody& body) {
    body.next = body.after(1);
    body.velocity = body.start;
    body.arrive();
    body.start = body.velocity;
  });
  for_each(joints_, [](JointRows& joint) { joint.follow(); });
  find_due(pairs_, [](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    return !(a.mean.is_zero() && b.mean.is_zero()) && pair.follow_displacement(a, b);
  });
  search_due(
      [](BodyPair& pair, const SolverBody& a, const SolverBody& b) { pair.find_points(a, b, 1); });
  smooth_seams();
  for (BodyPair* pair : close_) pair->rolling.gap = pair->least_gap;
}

}  // namespace graze::detail
