// How long a substep may be, and which contacts it must heed.

#include <atomic>

#include "dynamics/contact/seams.hpp"
#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {

/// The error in the energy goes as a link's tension times the square of its turn. That is held to
/// what a plain pendulum has, so a light link that a heavy one whips round gets the substeps that
/// it needs. Where tension adds inertia, which comes and goes with its energy, it must be slighter
/// still.
double GroupStepper::swinging_time(double duration) {
  if (own_joint_count_ == 0 && !has_hook_) return duration;
  const auto rate_of = [](const SolverBody& body) {
    return dot(body.mean.angular, times(body.tension, body.mean.angular)) / 4;
  };
  double most_rate = 0;
  double least_energy = 0;
  for (const SolverBody& body : own_bodies()) {
    most_rate = std::max(most_rate, rate_of(body));
    least_energy += body.body->mass.mass * squared(body.mean.linear) / 2;
  }
  if (most_rate * duration * duration <= unseen_energy_ + tuning::rough_precision * least_energy)
    return duration;
  const double energy = mean_energy();
  const double plain = unseen_energy_ + tuning::turn * tuning::turn / 4 * energy;
  const double slight = unseen_energy_ + tuning::rough_precision * energy;
  for (const SolverBody& body : own_bodies()) {
    const double rate = rate_of(body);
    if (!(rate * duration * duration > slight)) continue;
    duration = std::min(
        duration, std::sqrt(std::clamp(1 / body.swing_square(), slight / rate, plain / rate)));
  }
  return duration;
}

double GroupStepper::joints_time(double duration) {
  const double turn = joint_turn();
  const auto turns_far = [&](const SolverBody& body) {
    return squared(body.mean.angular) * duration * duration > turn * turn;
  };
  if (has_rope_ || std::ranges::any_of(bodies_, turns_far)) {
    for (const JointRows& joint : joints_) duration = joint.safe_time(duration, turn);
  }
  return swinging_time(duration);
}

/// Slows the bodies for which a substep of this length is not safe.
void GroupStepper::restrain(double duration) {
  const auto slow = [&](std::uint32_t a, std::uint32_t b, double safe) {
    for (SolverBody* body : {&bodies_[a], &bodies_[b]}) {
      if (!body->is_free || safe * tuning::leeway >= duration) continue;
      body->mean = (safe / duration) * body->mean;
      if (hurried_duration_ > 0) body->start = (safe / duration) * body->start;
    }
  };
  for (BodyPair* pair : pairs_) {
    pair->measure_speed(bodies_[pair->slot_a], bodies_[pair->slot_b]);
    slow(pair->slot_a, pair->slot_b, pair->safe_time(duration));
  }
  for (const JointRows& joint : joints_)
    slow(joint.slots()[0], joint.slots()[1], joint.safe_time(duration, joint_turn()));
  for (BodyPair* pair : pairs_) pair->measure_speed(bodies_[pair->slot_a], bodies_[pair->slot_b]);
}

void GroupStepper::place_next(double duration) {
  for_each(bodies_, [&](SolverBody& body) { body.next = body.after(duration); });
  for_each(joints_, [](JointRows& joint) { joint.look_ahead(); });
}

/// It may add to `pairs_`.
bool GroupStepper::stays_listed() {
  bool has_grown = false;
  for (const SolverBody& moved : own_bodies()) {
    RigidBody& body = *world_.bodies[moved.body->id.index()];
    const double needed = moved.next.moved_since(body.listed, body.lever) + body.natural_tolerance;
    if (needed <= body.padding || !body.has_shape) continue;
    body.padding = std::min(std::max(3 * body.padding, tuning::leeway * needed), max_coordinate);
    has_grown |= needed < max_coordinate;
  }
  if (has_grown && !(is_alone_ && list_new_pairs())) is_paused_ = true;
  return !is_paused_;
}

/// Finds those that are wanted for the `duration`. Returns how much of `most` the pairs then allow.
double GroupStepper::find_distances(double duration, double most, bool is_first) {
  // The least of some numbers is the same in any order.
  std::atomic<double> least = most;
  const auto heed = [&](const BodyPair& pair) {
    const double safe = pair.safe_time(most);
    for (double known = least.load(std::memory_order_relaxed);
         safe < known && !least.compare_exchange_weak(known, safe);) {
    }
  };
  find_due(pairs_, [&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    if (is_first) pair.measure_speed(a, b);
    // That of two rods costs next to nothing, and a stale one would shorten the substep.
    if (pair.wants_distance(pair.are_rods() ? left_ : duration)) return true;
    if (is_first) heed(pair);
    return false;
  });
  search_due([&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    pair.find_distance(a, b, duration);
    heed(pair);
  });
  return least;
}

double GroupStepper::plan(double most) {
  double duration = part_of_rest(hurried_duration_ > 0 ? hurried_duration_ : most);
  const double likely = std::min(duration, tuning::leeway * last_duration_);
  const double pairs_time = find_distances(likely, duration, true);
  if (hurried_duration_ > 0) {
    restrain(duration);
  } else if (const double safe = joints_time(pairs_time); safe < duration) {
    duration = part_of_rest(safe);
  }
  if (duration > likely) find_distances(duration, duration, false);
  place_next(duration);
  const std::size_t known = pairs_.size();
  if (!stays_listed()) return 0;
  if (pairs_.size() > known) return plan(most);
  prepare_points(duration);
  return duration;
}

void GroupStepper::prepare_points(double duration) {
  find_due(pairs_, [&](const BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    return !pair.covers(duration) || pair.has_claim(a, b);
  });
  search_due([&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    pair.prepare_points(a, b, duration);
    if (pair.has_claim(a, b)) pair.check_claims(a, b, duration);
  });
  list_close_pairs();
  work_ += static_cast<double>(bodies_.size() + joints_.size() + 2 * close_.size());
}

void GroupStepper::list_close_pairs() {
  close_.clear();
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    if (notes_[i].has_points) close_.push_back(pairs_[i]);
  }
  if (has_fresh_points_.exchange(false, std::memory_order_relaxed)) smooth_seams();
}

void GroupStepper::smooth_seams() {
  due_.clear();
  carriers_.clear();
  for (BodyPair* pair : close_) {
    // Spheres and capsules make no floor.
    if (pair->are_rods()) continue;
    if (std::exchange(pair->is_fresh, false)) due_.push_back(pair);
    carriers_.push_back(pair);
  }
  carried_slots_.clear();
  for (const BodyPair* pair : carriers_)
    carried_slots_.insert(carried_slots_.end(), {pair->slot_a, pair->slot_b});
  carriers_by_slot_.assign(carried_slots_, bodies_.size());
  for (BodyPair* pair : due_) {
    for (const std::uint32_t slot : {pair->slot_a, pair->slot_b}) {
      if (!bodies_[slot].is_free) continue;
      for (const std::uint32_t side : carriers_by_slot_[slot]) {
        const BodyPair* carrier = carriers_[side / 2];
        if (carrier != pair) smooth_seam(*pair, *carrier, slot, bodies_);
      }
    }
  }
}

/// Whether the plan still holds for the bodies' `mean`, or with `may_miss` is nearly as good.
bool GroupStepper::stays_covered(double duration, bool may_miss) {
  std::atomic<bool> are_pairs_safe = true;
  find_due(pairs_, [&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    pair.measure_speed(a, b);
    if (pair.safe_time(duration) * tuning::leeway < duration) are_pairs_safe = false;
    return !pair.covers(duration, pair.tolerance / 2);
  });
  place_next(duration);
  const std::size_t known = pairs_.size();
  if (!are_pairs_safe || joints_time(duration) * tuning::leeway < duration || !stays_listed())
    return false;
  for (BodyPair* pair : pairs_.part(known, pairs_.size())) {
    const SolverBody& a = bodies_[pair->slot_a];
    const SolverBody& b = bodies_[pair->slot_b];
    pair->measure_speed(a, b);
    pair->find_distance(a, b, duration);
    if (pair->safe_time(duration) * tuning::leeway < duration) return false;
    if (!pair->covers(duration, pair->tolerance / 2)) due_.push_back(pair);
  }
  return due_.size() == 0 || (may_miss && misses_little(duration));
}

/// Some body of a heap is always pushed further than was planned. This finds the contacts that
/// were left out of `due_`, and returns whether they sink so little that easing can undo it.
bool GroupStepper::misses_little(double duration) {
  search_due([&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    pair.prepare_points(a, b, duration);
  });
  const bool is_shallow = std::ranges::all_of(due_, [&](const BodyPair* pair) {
    return pair->ends_above(pair->most_sinking, bodies_[pair->slot_a], bodies_[pair->slot_b]);
  });
  if (is_shallow) list_close_pairs();
  return is_shallow;
}

/// The exact check at `next`, of the fine meshes that go far.
bool GroupStepper::ends_apart(double duration) {
  if (!has_mesh_) return true;
  find_due(pairs_, [&](const BodyPair& pair, const SolverBody& /*a*/, const SolverBody& /*b*/) {
    return pair.has_long_path(duration);
  });
  search_due([&](BodyPair& pair, const SolverBody& a, const SolverBody& b) {
    pair.check_end(a, b, duration);
  });
  return std::ranges::all_of(
      due_, [&](const BodyPair* pair) { return pair->covers(duration, pair->tolerance / 2); });
}

}  // namespace graze::detail
