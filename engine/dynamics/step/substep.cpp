// A substep, and its first half.

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

double GroupStepper::substep() {
  double duration = step_ / world_.options.substeps;
  expect_trend(std::min({duration, left_, 4 * last_duration_}));
  duration = approach_dead_centre(begin_attempt(duration));
  if (duration == 0) return 0;
  if (is_at_dead_centre_ && can_coast(duration)) {
    coast(duration);
    return duration;
  }
  if (is_paused_) return 0;
  duration = find_path(duration);
  if (duration == 0) return 0;
  move(duration);
  solve_velocities(duration);
  ease(duration);
  return duration;
}

void GroupStepper::find_tension() {
  for (SolverBody& body : own_bodies()) body.tension = {};
  if (has_hook_) {
    for (BodyPair* pair : close_) rows_of(*pair).add_tension();
  }
  for (const JointRows& joint : own_joints()) joint.add_tension();
}

void GroupStepper::weigh(double duration) {
  find_tension();
  for_each(own_bodies(), [&](SolverBody& body) { body.weigh(duration); });
}

void GroupStepper::begin_first_half(double duration) {
  for (SolverBody& body : bodies_) {
    if (!body.leaps) body.begin_first_half(gravity_, duration);
  }
  for (const JointRows& joint : own_joints()) joint.accelerate(duration / 2);
}

/// A sleeping body stands firm in a group's problems, until the first thing presses on it.
bool GroupStepper::pauses_for_sleeper(BodyPair& pair) {
  pair.wakes_sleeper =
      bodies_[pair.slot_a].body->is_asleep() || bodies_[pair.slot_b].body->is_asleep();
  is_paused_ |= pair.wakes_sleeper;
  return pair.wakes_sleeper;
}

void GroupStepper::store_contacts(const PairRun& pairs) {
  find_due(pairs, [&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    return rows_of(pair).store(problem_) && has_sleeper_ &&
           (a.body->is_asleep() || b.body->is_asleep());
  });
  for (BodyPair* pair : due_) pauses_for_sleeper(*pair);
}

/// One that breaks passes nothing on, so the problem is solved again.
bool GroupStepper::breaks_joint(double duration) {
  bool broke = false;
  for (JointRows& joint : own_joints()) broke |= joint.store(problem_, duration);
  return broke;
}

double GroupStepper::widest_joint_gap() {
  double widest = 0;
  for (const JointRows& joint : own_joints()) widest = std::max(widest, joint.gap());
  return widest;
}

/// Half of a joint's small gap is undone in a step by a force, which keeps the momenta. All joints
/// lose the same share, or redundant ones would contradict each other. Easing takes a greater gap.
/// The last of it stays, as a taut loop could only undo that with a tension that has no bound.
double GroupStepper::closing_share() {
  const double gap = widest_joint_gap();
  if (gap <= tuning::touching) return 0;
  return std::min(gap - tuning::touching, tuning::harmless) / (2 * gap);
}

/// Sets each body's `mean`. Returns false for a pause.
bool GroupStepper::solve_positions(double duration) {
  // It is a speed, since a length would make a short substep fast, and so the next one shorter.
  const double lift = is_heap() ? duration / step_ : 0;
  const double closing = is_passive_ ? 0 : closing_share() * duration / step_;
  do {
    for (SolverBody& body : own_bodies()) body.leaps = body.is_loaded = false;
    begin_first_half(duration);
    problem_.reset(bodies_);
    for (BodyPair* pair : close_)
      rows_of(*pair).add_for_positions(problem_, duration, lift, is_passive_);
    for (JointRows& joint : own_joints())
      joint.add_for_positions(problem_, duration, closing, is_passive_);
    problem_.solve({.step = step_, .substep = duration, .may_leap = may_leap_ && !is_passive_});
  } while (breaks_joint(duration / 2));
  store_contacts(close_);
  for (SolverBody& body : bodies_) body.mean = body.velocity;
  return !is_paused_;
}

/// The loads on a light body cancel only if all of them act, or none. And a false claim holds a
/// body back once, so what does so again is real, though the second half has found nothing there.
Kick GroupStepper::choose_kick(double duration) {
  if (is_passive_) return Kick::none;
  const auto is_held_again = [&](const SolverBody& body) {
    return !body.leaps && body.is_held_again(duration);
  };
  const bool is_held = std::ranges::any_of(own_bodies(), is_held_again);
  const auto kicks_hard = [&](BodyPair* pair) { return rows_of(*pair).kicks_hard(duration); };
  if (!is_held && (is_rough_ || std::ranges::none_of(close_, kicks_hard))) return Kick::lasting;
  // But the first half has errors, and sends bodies out of the way of a curve or out of a wedge.
  if (problem_.outcome().error * duration > tuning::skin) return Kick::none;
  const double before = std::max(energy_of(&SolverBody::start), energy_of(&SolverBody::velocity));
  const double most = (1 + tuning::rough_precision) * before + unseen_energy_;
  return mean_energy() <= most ? Kick::whole : Kick::none;
}

/// Leaves each body at the end of the substep, with the `velocity` of its middle.
void GroupStepper::move(double duration) {
  begin_first_half(duration);
  const Kick part = choose_kick(duration);
  const bool spares_joints = part == Kick::none || (is_rough_ && part == Kick::lasting);
  for (BodyPair* pair : close_) {
    if (rows_of(*pair).leaps()) {
      rows_of(*pair).leap(duration);
      continue;
    }
    const bool is_jointed = bodies_[pair->slot_a].is_jointed || bodies_[pair->slot_b].is_jointed;
    rows_of(*pair).kick(duration, is_jointed && spares_joints ? Kick::none : part);
  }
  for (JointRows& joint : own_joints()) {
    if (joint.leaps()) {
      joint.leap(duration);
    } else {
      joint.kick(duration, spares_joints);
    }
  }
  for (SolverBody& body : bodies_) {
    if (body.leaps) body.velocity = body.mean;
    body.arrive();
  }
  follow_bodies(duration);
}

/// Brings the joints and the pairs to where the bodies have come.
void GroupStepper::follow_bodies(double duration) {
  for (JointRows& joint : joints_) joint.arrive();
  find_due(
      pairs_,
      [&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
        pair.former_gap = std::min(pair.least_gap, 0.0);
        const bool is_stale = pair.catch_up(a, b, duration);
        if (pair.has_glanced) has_glanced_.store(true, std::memory_order_relaxed);
        return is_stale;
      },
      true);
  search_due([&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    pair.find_points(a, b, duration);
  });
  list_close_pairs();
}

}  // namespace graze::detail
