// A mechanism is in flight while its joints form trees, and nothing bears on it but those. Its
// substeps are the same as any, but an `Articulation` solves them, which takes no rows.

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

bool GroupStepper::can_fly() {
  if (own_joint_count_ == 0 || hurried_duration_ > 0 || is_passive_) return false;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (notes_[i].has_points && pairs_[i]->is_loaded()) return false;
  }
  if (!is_tree_) is_tree_ = articulation_.arrange(bodies_, own_count_, own_joints());
  return *is_tree_ && widest_joint_gap() <= tuning::harmless;
}

/// Whether no contact has a part in the first half.
bool GroupStepper::stays_clear(double duration) {
  prepare_points(duration);
  const auto is_covered = [&](const BodyPair* pair) {
    return pair->covers(duration, pair->tolerance / 2);
  };
  const auto is_clear = [&](const BodyPair* pair) {
    return pair->stays_clear(bodies_[pair->slot_a], bodies_[pair->slot_b]);
  };
  return std::ranges::all_of(close_, is_clear) && std::ranges::all_of(pairs_, is_covered) &&
         ends_apart(duration);
}

/// As `find_path`, but it returns 0 for anything that needs more than a correction.
double GroupStepper::find_flight_path(double duration) {
  const double share = closing_share();
  bool must_begin = true;
  for (int attempt = 0; attempt < 2 * tuning::attempts; ++attempt) {
    const double closing = share * duration / step_;
    if (must_begin) {
      find_tension();
      if (!articulation_.begin_first_half(gravity_, duration, closing)) break;
    }
    articulation_.solve_positions();
    must_begin = articulation_.tightens(duration);
    double safe = joints_time(duration);
    if (safe * tuning::leeway >= duration) {
      if (must_begin || !articulation_.look_ahead(duration, closing)) continue;
      if (!stays_listed()) break;
      safe = find_distances(duration, duration, true);
      if (safe * tuning::leeway >= duration) return duration;
    }
    duration = part_of_rest(safe);
    must_begin = true;
  }
  return 0;
}

void GroupStepper::end_flight() {
  is_in_flight_ = false;
  for (JointRows& joint : own_joints()) joint.leave_link();
}

double GroupStepper::fly() {
  double duration = part_of_rest(step_ / world_.options.substeps);
  expect_trend(std::min(duration, 4 * last_duration_));
  // Pairs seldom shorten a flight's substep, unless the last one was short.
  if (last_duration_ * tuning::leeway < duration)
    duration = find_distances(duration, duration, true);
  duration = find_flight_path(part_of_rest(joints_time(duration)));
  if (duration == 0) {
    for (JointRows& joint : own_joints()) joint.slacken();
  }
  if (duration == 0 || !articulation_.stays_in_bounds() || !stays_clear(duration)) {
    end_flight();
    return 0;
  }
  is_rough_ = false;
  articulation_.arrive(duration);
  follow_bodies(duration);
  const auto touches = [](const BodyPair* pair) { return pair->touches(); };
  if (std::ranges::any_of(close_, touches) || !articulation_.solve_velocities(gravity_, duration)) {
    end_flight();
    solve_velocities(duration);
    ease(duration);
    return duration;
  }
  for (BodyPair* pair : close_) pair->earlier_load = 0;
  for (SolverBody& body : own_bodies()) {
    body.swing_bulk = body.bulk;
    body.is_held = body.is_loaded = false;
    body.finish(duration, step_, true);
  }
  if (widest_joint_gap() > tuning::harmless) {
    end_flight();
    for (SolverBody& body : bodies_) body.weigh(duration);
    ease(duration);
  }
  return duration;
}

}  // namespace graze::detail
