#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

double GroupStepper::substep() {
  double duration = step_ / world_.options.substeps;
  expect_trend(std::min({duration, left_, 4 * last_duration_}));
  for (int attempt = 1;; ++attempt) {
    duration = plan(duration);
    if (is_paused_ || strike(duration)) return 0;
    if (const double time = time_to_strike(duration); time < duration) place_next(duration = time);
    const bool is_at_dead_centre = loops_.pass_dead_centre(own_joints(), duration);
    if (is_at_dead_centre && attempt == 1) {
      const double turn = duration * loops_.greatest_spin(own_joints());
      if (turn > 1.5 * tuning::coasting_turn && hurried_duration_ == 0) {
        expect_trend(duration *= tuning::coasting_turn / turn);
        attempt = 0;
        continue;
      }
      if (can_coast(duration)) {
        if (!stays_listed()) return 0;
        coast(duration);
        return duration;
      }
    }
    if (!solve_positions(duration)) return 0;
    bool is_tauter = false;
    for (JointRows& joint : own_joints()) is_tauter |= joint.tightens(duration);
    // A jam under a huge load may be beyond the solver, whose errors shrink as the substep squared.
    const bool is_unsolved = problem_.error() * duration > tuning::harmless;
    if (is_unsolved && attempt < tuning::attempts && hurried_duration_ == 0) {
      duration /= 4;
      for (SolverBody& body : bodies_) body.mean = body.start;
      continue;
    }
    is_rough_ = !went_as_planned(duration) || is_tauter;
    if (!is_rough_) {
      // The impulses of its two halves would be huge, and would not cancel.
      is_rough_ = is_at_dead_centre;
      break;
    }
    if (attempt >= tuning::attempts / 2) duration /= 2;
    if (attempt < tuning::attempts) continue;
    duration *= 2;
    // In a taut loop, the tension and the inertia that it adds can raise each other without end.
    if (is_tauter) {
      for (JointRows& joint : joints_) joint.slacken();
      weigh(duration);
      for (SolverBody& body : bodies_) body.mean = body.start;
    }
    restrain(duration);
    place_next(duration);
    break;
  }
  if (!stays_listed()) return 0;
  move(duration);
  solve_velocities(duration);
  ease(duration);
  return duration;
}

void GroupStepper::weigh(double duration) {
  for (SolverBody& body : own_bodies()) body.tension = {};
  for (BodyPair* pair : close_) rows_of(*pair).add_tension();
  for (const JointRows& joint : own_joints()) joint.add_tension();
  for (SolverBody& body : own_bodies()) body.weigh(duration);
}

void GroupStepper::accelerate(double duration) {
  for (SolverBody& body : bodies_) body.accelerate(gravity_, duration);
  for (const JointRows& joint : own_joints()) joint.accelerate(duration);
}

void GroupStepper::begin_first_half(double duration) {
  for (SolverBody& body : bodies_) {
    body.velocity = body.start;
    body.keep_swing_energy();
  }
  accelerate(duration / 2);
}

/// A sleeping body stands firm in a group's problems, until the first thing presses on it.
bool GroupStepper::pauses_for_sleeper(BodyPair& pair) {
  pair.wakes_sleeper =
      bodies_[pair.slot_a].body->is_asleep() || bodies_[pair.slot_b].body->is_asleep();
  is_paused_ |= pair.wakes_sleeper;
  return pair.wakes_sleeper;
}

/// Stores the joints' impulses. One that breaks passes nothing on, so the problem is solved again.
bool GroupStepper::breaks_joint(double duration) {
  bool broke = false;
  for (JointRows& joint : own_joints()) {
    joint.store(problem_);
    broke |= joint.breaks(duration);
  }
  return broke;
}

/// Sets each body's `mean`. Returns false for a pause.
bool GroupStepper::solve_positions(double duration) {
  weigh(duration);
  do {
    begin_first_half(duration);
    problem_.reset(bodies_);
    for (BodyPair* pair : close_) rows_of(*pair).add_for_positions(problem_, duration);
    for (JointRows& joint : own_joints()) joint.add_for_positions(problem_, duration);
    problem_.solve({step_, duration});
  } while (breaks_joint(duration / 2));
  for (BodyPair* pair : close_) {
    if (rows_of(*pair).store(problem_)) pauses_for_sleeper(*pair);
  }
  for (SolverBody& body : bodies_) body.mean = body.velocity;
  return !is_paused_;
}

/// Leaves each body at the end of the substep, with the `velocity` of its middle.
void GroupStepper::move(double duration) {
  begin_first_half(duration);
  // The impulses on a light link nearly cancel, so either all of them act at the old places, or
  // none.
  is_rough_ |= own_joint_count_ > 0 && std::ranges::any_of(close_, [&](BodyPair* pair) {
                 return rows_of(*pair).jolts_joint(duration);
               });
  for (BodyPair* pair : close_) rows_of(*pair).kick(duration, is_rough_);
  for (JointRows& joint : own_joints()) joint.kick(is_rough_);
  for (SolverBody& body : bodies_) body.arrive();
  follow_bodies(duration);
}

/// Brings the joints and the pairs to where the bodies have come.
void GroupStepper::follow_bodies(double duration) {
  for (JointRows& joint : joints_) joint.arrive();
  due_.clear();
  for (BodyPair* pair : pairs_) {
    if (pair->catch_up(bodies_[pair->slot_a], bodies_[pair->slot_b], duration))
      due_.push_back(pair);
  }
  search_due([&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    pair.find_points(a, b, duration);
    if (pair.points.empty()) pair.load = pair.earlier_load = 0;
  });
  smooth_seams();
}

void GroupStepper::solve_velocities(double duration) {
  for (SolverBody& body : bodies_) {
    body.weigh(duration);
    body.swing_bulk = body.bulk;
    body.is_loaded = false;
  }
  accelerate(duration / 2);
  for (SolverBody& body : bodies_) body.trend = body.velocity;
  do {
    for (SolverBody& body : bodies_) body.velocity = body.trend;
    problem_.reset(bodies_);
    for (BodyPair* pair : close_)
      rows_of(*pair).add_for_velocities(problem_, duration, bounce_speed(*pair));
    for (JointRows& joint : own_joints()) joint.add_for_velocities(problem_, duration);
    problem_.solve({step_, duration});
  } while (breaks_joint(duration));
  for (BodyPair* pair : close_) {
    if (rows_of(*pair).store(problem_)) pauses_for_sleeper(*pair);
    rows_of(*pair).finish(duration);
  }
  for (JointRows& joint : own_joints()) joint.finish(duration);
  // The forces in a taut loop have no bound, and nor have their errors. A spin far beyond what
  // the substep was planned for can only come from those, and the mean velocities then stand.
  const auto is_wild = [&](const SolverBody& body) {
    return body.is_jointed && !(length(body.velocity.angular) * duration <= tuning::wild_turn);
  };
  if (std::ranges::any_of(bodies_, is_wild)) {
    for (SolverBody& body : bodies_) body.velocity = body.mean;
    for (JointRows& joint : joints_) joint.forget_forces();
  }
  for (SolverBody& body : bodies_) {
    body.steady_spin = body.steady_spin + (duration / (duration + 2 * step_)) *
                                              (body.velocity.angular - body.steady_spin);
    // A blow says nothing of what comes next.
    body.trend = body.is_loaded ? Velocity{} : (1 / duration) * (body.velocity + -1 * body.start);
    body.start = body.velocity;
    // It is wanted for the end of the substep, not its middle.
    body.trend = body.trend_after(duration / 2);
  }
}

/// Undoes overlaps and gaps in joints by the least displacement, and changes no velocity.
void GroupStepper::ease(double duration) {
  if (std::ranges::none_of(close_, [&](BodyPair* pair) { return rows_of(*pair).is_too_deep(); }) &&
      std::ranges::none_of(own_joints(), &JointRows::is_apart))
    return;
  for (SolverBody& body : bodies_) body.velocity = {};
  problem_.reset(bodies_);
  for (BodyPair* pair : close_) {
    // A deep overlap goes at a pace that does not depend on the step, unless gravity sets none.
    const double most = tuning::margin * pair->tolerance;
    const double pace = tuning::easing_speed * std::sqrt(length(gravity_) * pair->tolerance);
    const bool is_paced = pair->least_gap < -most && pace * step_ > tuning::skin * most;
    rows_of(*pair).add_for_easing(problem_, is_paced ? std::min(pace * duration, most) : most);
  }
  for (JointRows& joint : own_joints()) joint.add_for_easing(problem_);
  problem_.solve({1, 1, true});

  // An overlap near a joint's axis asks for a turn so wide that the rows no longer describe it.
  double share = 1;
  for (const SolverBody& body : own_bodies()) {
    const double turn = length(body.velocity.angular);
    if (body.is_jointed && turn * share > tuning::easing_turn) share = tuning::easing_turn / turn;
  }
  for (SolverBody& body : bodies_) {
    body.mean = share * body.velocity;
    body.next = body.after(1);
    body.velocity = body.start;
    body.arrive();
    body.start = body.velocity;
  }
  for (JointRows& joint : joints_) joint.follow();
  for (BodyPair* pair : pairs_) {
    const SolverBody& a = bodies_[pair->slot_a];
    const SolverBody& b = bodies_[pair->slot_b];
    if (a.mean.is_zero() && b.mean.is_zero()) continue;
    pair->measure_speed(a, b);
    if (pair->catch_up(a, b, 1)) pair->distrust();
  }
}

}  // namespace graze::detail
