// What the solver leaves, and what a jump causes, is undone by a displacement.

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// A heap is first eased only so many contacts or joints away from where it needs it. The least
// displacement has faded by then, unless the heap is packed tight.
constexpr int eased_hops = 2;

}  // namespace

/// What has taken a glancing blow may have turned into the other body since.
void GroupStepper::follow_glances(double duration) {
  if (!has_glanced_.exchange(false, std::memory_order_relaxed)) return;
  find_due(close_, [](BodyPair& pair, const SolverBody& /*a*/, const SolverBody& /*b*/) {
    return std::exchange(pair.has_glanced, false);
  });
  search_due([&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    pair.find_points(a, b, duration);
  });
  list_close_pairs();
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
  if (is_heap() && narrow_easing(ends_step)) {
    solve_easing(duration);
    displace();
    if (!needs_easing(ends_step)) return;
  }
  hops_.assign(bodies_.size(), 0);
  int rounds = tuning::attempts;
  do {
    solve_easing(duration);
    displace();
  } while (--rounds > 0 && (std::ranges::any_of(close_, has_sunk) ||
                            (is_heap() && ends_step && widest_joint_gap() > allowed)));
}

/// A heap always has some shallow overlaps, and leaves those to the next first half.
bool GroupStepper::needs_easing(BodyPair& pair) {
  return rows_of(pair).is_too_deep() && !(is_heap() && rows_of(pair).is_shallow());
}

bool GroupStepper::needs_easing(const JointRows& joint, bool ends_step) const {
  return joint.gap() > (is_heap() && !ends_step ? tuning::margin : tuning::harmless);
}

bool GroupStepper::needs_easing(bool ends_step) {
  return std::ranges::any_of(close_, [&](BodyPair* pair) { return needs_easing(*pair); }) ||
         std::ranges::any_of(
             own_joints(), [&](const JointRows& joint) { return needs_easing(joint, ends_step); });
}

/// Sets `hops_` around what needs easing. Returns whether that leaves out most of the bodies.
bool GroupStepper::narrow_easing(bool ends_step) {
  hops_.assign(bodies_.size(), eased_hops + 1);
  links_.clear();
  const auto link = [&](std::uint32_t a, std::uint32_t b, bool is_needy) {
    if (a < own_count_ && b < own_count_) links_.push_back({a, b});
    for (const std::uint32_t slot : {a, b}) {
      if (is_needy && slot < own_count_) hops_[slot] = 0;
    }
  };
  for (BodyPair* pair : close_) link(pair->slot_a, pair->slot_b, needs_easing(*pair));
  for (const JointRows& joint : own_joints())
    link(joint.slots()[0], joint.slots()[1], needs_easing(joint, ends_step));
  for (int hop = 0; hop < eased_hops; ++hop) {
    for (const auto& [a, b] : links_) {
      hops_[a] = std::min(hops_[a], hops_[b] + 1);
      hops_[b] = std::min(hops_[b], hops_[a] + 1);
    }
  }
  const auto count = std::ranges::count_if(hops_, [](int hops) { return hops <= eased_hops; });
  return 4 * static_cast<std::size_t>(count) < own_count_;
}

/// Sets each body's `mean` to the least displacement that undoes overlaps and gaps in joints.
void GroupStepper::solve_easing(double duration) {
  for (SolverBody& body : bodies_) body.velocity = {};
  problem_.reset(bodies_);
  const auto is_eased = [&](std::uint32_t a, std::uint32_t b) {
    return std::min(hops_[a], hops_[b]) <= eased_hops;
  };
  for (BodyPair* pair : close_) {
    if (!is_eased(pair->slot_a, pair->slot_b)) continue;
    // An old, deep overlap goes at a pace that does not depend on the step, unless gravity sets
    // none. What this substep added goes at once.
    const double most = tuning::margin * pair->tolerance;
    const double pace = tuning::falling_speed(length(gravity_), tuning::stride * pair->tolerance);
    const bool is_paced = pair->least_gap < -most && pace * step_ > tuning::skin * most;
    rows_of(*pair).add_for_easing(problem_,
                                  std::max(is_paced ? std::min(pace * duration, most) : most,
                                           pair->former_gap - pair->least_gap));
  }
  for (JointRows& joint : own_joints()) {
    if (is_eased(joint.slots()[0], joint.slots()[1])) joint.add_for_easing(problem_);
  }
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
    if (body.mean.is_zero()) return;
    body.next = body.after(1);
    body.velocity = body.start;
    body.arrive();
    body.start = body.velocity;
  });
  for_each(joints_, [&](JointRows& joint) {
    const auto [a, b] = joint.slots();
    if (joint.is_following() || !bodies_[a].mean.is_zero() || !bodies_[b].mean.is_zero())
      joint.follow();
  });
  find_due(pairs_, [](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    return !(a.mean.is_zero() && b.mean.is_zero()) && pair.follow_displacement(a, b);
  });
  search_due(
      [](BodyPair& pair, const SolverBody& a, const SolverBody& b) { pair.find_points(a, b, 1); });
  list_close_pairs();
  for (BodyPair* pair : halved_pairs_) pair->rolling.gap = pair->least_gap;
}

}  // namespace graze::detail
