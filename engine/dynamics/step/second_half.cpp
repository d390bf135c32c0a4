// The second half of a substep finds the velocities that suit the new places. An island that leaps
// leaves that to the next first half, as the leapfrog method does.

#include <numbers>

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

void GroupStepper::begin_second_half(double duration) {
  for (SolverBody& body : bodies_) {
    if (!body.leaps) {
      body.weigh(duration);
      body.is_loaded = false;
      if (is_rough_) body.share_spin();
    }
    body.swing_bulk = body.bulk;
    body.is_struck = body.leaps;
    body.accelerate(body.leaps ? Point{} : gravity_, duration / 2);
  }
  halved_pairs_.clear();
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    const auto& [a, b, has_points] = notes_[i];
    if (has_points && !bodies_[a].leaps && !bodies_[b].leaps) halved_pairs_.push_back(pairs_[i]);
  }
  halved_joints_.clear();
  for (JointRows& joint : own_joints()) {
    if (joint.leaps()) continue;
    joint.accelerate(duration / 2);
    halved_joints_.push_back(&joint);
  }
}

/// The forces in a taut loop have no bound, and nor have their errors. Half a turn in a substep can
/// only come from those. The mean velocities then stand, if they are the slower. So they do where
/// friction has jammed the solver.
void GroupStepper::tame_velocities(double duration) {
  const auto is_wild = [&](const SolverBody& body) {
    return body.is_jointed && !(length(body.velocity.angular) * duration <= std::numbers::pi);
  };
  if (!is_unsolved(duration) && std::ranges::none_of(bodies_, is_wild)) return;
  for (JointRows& joint : own_joints()) joint.forget_forces();
  if (energy_of(&SolverBody::velocity) < mean_energy()) return;
  for (SolverBody& body : bodies_) body.velocity = body.mean;
}

void GroupStepper::solve_velocities(double duration) {
  begin_second_half(duration);
  free_velocities_.clear();
  for (const SolverBody& body : bodies_) free_velocities_.push_back(body.velocity);
  for (;;) {
    problem_.reset(bodies_);
    for (BodyPair* pair : halved_pairs_)
      rows_of(*pair).add_for_velocities(problem_, duration, bounce_speed(*pair));
    for (JointRows* joint : halved_joints_) joint->add_for_velocities(problem_, duration);
    problem_.solve({step_, duration});
    bool broke = false;
    for (JointRows* joint : halved_joints_) broke |= joint->store(problem_, duration);
    if (!broke) break;
    for (std::size_t i = 0; i < bodies_.size(); ++i) bodies_[i].velocity = free_velocities_[i];
  }
  store_contacts(halved_pairs_);
  for (BodyPair* pair : halved_pairs_) rows_of(*pair).finish(duration);
  for_each(halved_joints_, [&](JointRows* joint) { joint->finish(duration); });
  tame_velocities(duration);
  for (SolverBody& body : bodies_) {
    body.note_hold(duration);
    // A blow says nothing of what comes next.
    body.finish(duration, step_, !body.is_struck && !(is_rough_ && body.is_jointed));
  }
}

}  // namespace graze::detail
