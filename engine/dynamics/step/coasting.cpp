// A linkage goes through a dead centre as it came, with the accelerations that it last had. That
// lasts a few substeps, and only while it keeps every joint whole and every contact apart.

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

void GroupStepper::expect_trend(double duration) {
  for (SolverBody& body : bodies_)
    body.mean = body.is_free ? body.start + (duration / 2) * body.trend : body.start;
}

/// Shortens a substep that passes a dead centre, until the linkage turns little in it.
double GroupStepper::approach_dead_centre(double duration) {
  for (;;) {
    is_at_dead_centre_ = duration > 0 && loops_.pass_dead_centre(own_joints(), duration);
    if (!is_at_dead_centre_ || hurried_duration_ > 0) return duration;
    const double turn = duration * loops_.greatest_spin(own_joints());
    if (turn <= tuning::leeway * tuning::small_turn) return duration;
    duration *= tuning::small_turn / turn;
    expect_trend(duration);
    duration = begin_attempt(duration);
  }
}

bool GroupStepper::can_coast(double duration) {
  for (SolverBody& body : own_bodies())
    body.mean = body.start + (duration / 2) * body.trend_after(duration / 3);
  const auto is_clear = [&](const BodyPair* pair) {
    return std::ranges::all_of(pair->points, [&](const ManifoldPoint& point) {
      return pair->gap_at_next(point, bodies_[pair->slot_a], bodies_[pair->slot_b]) >
             -tuning::near * pair->tolerance;
    });
  };
  return stays_covered(duration, false) && ends_apart(duration) &&
         std::ranges::all_of(own_joints(), &JointRows::stays_whole) &&
         std::ranges::all_of(close_, is_clear);
}

void GroupStepper::coast(double duration) {
  for (SolverBody& body : bodies_) {
    body.now = body.next;
    if (!body.is_free) continue;
    body.velocity = body.start + duration * body.trend_after(duration / 2);
    body.trend = body.trend_after(duration);
    body.start = body.velocity;
    body.lag = 0;
  }
  follow_bodies(duration);
}

}  // namespace graze::detail
