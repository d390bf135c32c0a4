// The first half is solved about the motion that is expected, and so again until that comes true.

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

/// Returns a duration up to `most`, with its `next` and its contacts, or 0 as `substep` does.
double GroupStepper::begin_attempt(double most) {
  const double duration = plan(most);
  if (is_paused_ || strike(duration)) return 0;
  const double time = time_to_strike(duration);
  if (time < duration) place_next(time);
  return time;
}

double GroupStepper::energy_of(Velocity SolverBody::*velocity) {
  double energy = 0;
  for (const SolverBody& own : own_bodies())
    energy += own.body->kinetic_energy(own.now, own.*velocity);
  return energy;
}

/// The impulses on a light link nearly cancel, so either all of them act at the old places, or
/// none. After a jolt it is none, and the joints need only be near enough to be eased.
bool GroupStepper::is_jolted(double duration) {
  const auto jolts = [&](BodyPair* pair) { return rows_of(*pair).jolts_joint(duration); };
  return own_joint_count_ > 0 && std::ranges::any_of(close_, jolts);
}

/// Whether some joint's tension needs more inertia than the attempt had.
bool GroupStepper::tighten_joints(double duration) {
  bool is_tauter = false;
  for (JointRows& joint : own_joints()) is_tauter |= joint.tightens(duration);
  return is_tauter;
}

bool GroupStepper::joints_went_as_expected(double duration, int attempt) {
  const double eased_gap = is_heap() ? tuning::boldness * tuning::margin : tuning::margin;
  return std::ranges::all_of(own_joints(), [&](const JointRows& joint) {
    if (is_rough_) return joint.keeps_gap(eased_gap);
    return (attempt > 1 || !joint.spins_fast(duration)) &&
           joint.went_as_expected(duration, tuning::near);
  });
}

/// Returns the duration for which the bodies go where they were expected to, or 0 as `substep`
/// does.
double GroupStepper::find_path(double duration) {
  is_passive_ = false;
  const double planned = duration;
  double first_energy = 0;
  if (duration > 0) weigh(duration);
  for (int attempt = 1; duration > 0 && solve_positions(duration); ++attempt) {
    const bool is_last = attempt == 2 * tuning::attempts;
    // In a tight fit or a taut loop, what the rows ask may be impossible, or take a long way round.
    // The shorter the substep, the faster the bodies would then be sent.
    const bool asks_too_much =
        problem_.outcome().is_strained ||
        (duration < planned && mean_energy() > tuning::leeway * first_energy);
    // A jam under a huge load may be beyond the solver, whose errors shrink as the substep squared.
    if ((is_unsolved(duration) || (asks_too_much && !is_passive_)) && !is_last &&
        hurried_duration_ == 0) {
      if (attempt == 1) first_energy = mean_energy();
      for (SolverBody& body : bodies_) body.mean = body.start;
      for (JointRows& joint : joints_) joint.slacken();
      duration = begin_attempt(std::exchange(is_passive_, true) ? duration / 4 : planned);
      weigh(duration);
      continue;
    }
    const auto snaps = [&](const JointRows& joint) { return joint.snaps_taut(duration); };
    const bool is_strained = is_passive_ || std::ranges::any_of(own_joints(), snaps);
    is_rough_ = is_strained || is_jolted(duration);
    const bool is_covered = stays_covered(duration, is_heap()) && ends_apart(duration);
    if (is_paused_) break;
    const bool is_whole = joints_went_as_expected(duration, attempt);
    // Some joint of a heap is always being struck, and that force does not last.
    const bool is_tauter =
        !(is_heap() && is_rough_ && is_whole && !is_strained) && tighten_joints(duration);
    if (is_covered && is_whole && !is_tauter) {
      // The impulses of its two halves would be huge, and would not cancel.
      is_rough_ |=
          attempt == 1 ? is_at_dead_centre_ : loops_.pass_dead_centre(own_joints(), duration);
      return duration;
    }
    if (is_last) {
      give_up(duration, is_tauter);
      return stays_listed() ? duration : 0;
    }
    if (attempt == 1) first_energy = mean_energy();
    // Passive rows would only give the same answer again.
    if (attempt >= tuning::attempts || (is_passive_ && !is_whole && !is_tauter)) {
      duration = begin_attempt(duration / 2);
    } else if (!is_covered) {
      duration = begin_attempt(duration);
    } else if (!is_tauter) {
      continue;
    }
    weigh(duration);
  }
  return 0;
}

/// Takes as much of the last attempt as is safe.
void GroupStepper::give_up(double duration, bool is_tauter) {
  is_rough_ = true;
  // In a taut loop, the tension and the inertia that it adds can raise each other without end.
  if (is_tauter) {
    for (JointRows& joint : joints_) joint.slacken();
    weigh(duration);
    for (SolverBody& body : bodies_) body.mean = body.start;
  }
  restrain(duration);
  place_next(duration);
}

}  // namespace graze::detail
