// A mechanism is in flight while its joints form trees, and nothing bears on it but those. Its
// substeps are the same as any, but an `Articulation` solves them, which takes no rows.

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

bool GroupStepper::can_fly() {
  return own_joint_count_ > 0 && !is_rough_ &&
         std::ranges::none_of(own_bodies(),
                              [](const SolverBody& body) { return body.body->is_loaded; }) &&
         articulation_.arrange(bodies_, own_count_, own_joints()) &&
         widest_joint_gap() <= tuning::harmless;
}

/// Whether no contact has a part in the first half.
bool GroupStepper::stays_clear(double duration) {
  prepare_points(duration);
  const auto is_covered = [&](const BodyPair* pair) {
    return pair->covers(duration, pair->tolerance / 2);
  };
  const auto is_clear = [&](const BodyPair* pair) {
    return pair->is_clear() && std::ranges::all_of(pair->points, [&](const ManifoldPoint& point) {
             return pair->gap_at_next(point, bodies_[pair->slot_a], bodies_[pair->slot_b]) >
                    pair->tolerance;
           });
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
    const bool is_whole = articulation_.solve_positions(duration, closing);
    must_begin = articulation_.tightens(duration);
    double safe = joints_time(duration);
    if (safe * tuning::leeway >= duration) {
      if (must_begin || !is_whole) continue;
      if (!stays_listed()) break;
      safe = find_distances(duration, duration, true);
      if (safe >= duration) return duration;
    }
    duration = part_of_rest(safe);
    must_begin = true;
  }
  return 0;
}

double GroupStepper::fly() {
  double duration = part_of_rest(step_ / world_.options.substeps);
  expect_trend(std::min(duration, 4 * last_duration_));
  duration = find_flight_path(part_of_rest(joints_time(duration)));
  is_in_flight_ = duration > 0 && hurried_duration_ == 0 && articulation_.stays_in_bounds() &&
                  stays_clear(duration);
  if (!is_in_flight_) {
    for (JointRows& joint : own_joints()) {
      joint.slacken();
      joint.leave_link();
    }
    return 0;
  }
  articulation_.arrive(duration);
  follow_bodies(duration);
  is_in_flight_ = std::ranges::all_of(close_, &BodyPair::is_clear) &&
                  articulation_.solve_velocities(gravity_, duration);
  if (is_in_flight_) {
    for (SolverBody& body : own_bodies()) {
      body.swing_bulk = body.bulk;
      body.is_held = false;
      body.finish(duration, step_, true);
    }
  } else {
    for (JointRows& joint : own_joints()) joint.leave_link();
    solve_velocities(duration);
  }
  if (is_in_flight_ && widest_joint_gap() > tuning::harmless) {
    is_in_flight_ = false;
    for (JointRows& joint : own_joints()) joint.leave_link();
  }
  if (!is_in_flight_) {
    for (SolverBody& body : bodies_) body.weigh(duration);
    ease(duration);
  }
  return duration;
}

}  // namespace graze::detail
