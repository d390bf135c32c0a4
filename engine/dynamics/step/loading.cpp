// From the world to a group's own copies, and back.

#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// The world's bodies and joints are large, and seldom still in the cache. So many are fetched
// ahead.
constexpr std::size_t loads_ahead = 4;

}  // namespace

std::uint32_t GroupStepper::slot_of(std::uint32_t body) {
  std::uint32_t& slot = body == Joint::world ? slots_.back() : slots_[body];
  return slot != no_index ? slot : slot = add_body(body);
}

std::uint32_t GroupStepper::add_body(std::uint32_t body) {
  SolverBody& added =
      bodies_.emplace_back(body == Joint::world ? RigidBody::ground() : *world_.bodies[body]);
  // A kinematic body stays in the world as the step found it, until all groups are through.
  if (!added.is_free && left_ < step_) added.now = added.next = added.after(step_ - left_);
  return static_cast<std::uint32_t>(bodies_.size() - 1);
}

void GroupStepper::load(BodyPair& pair) {
  pair.is_in_heap = is_heap();
  pair.slot_a = slot_of(pair.a);
  pair.slot_b = slot_of(pair.b);
  pair.note = static_cast<std::uint32_t>(notes_.size());
  notes_.push_back({pair.slot_a, pair.slot_b, !pair.points.empty()});
  if (pair.is_fresh) has_fresh_points_ = true;
  bodies_[pair.slot_a].is_tied = bodies_[pair.slot_b].is_tied = true;
  has_bouncy_pair_ |= pair.is_bouncy();
  may_leap_ &= !pair.is_bouncy() && !pair.is_soft;
}

/// Some body of a heap outgrows its padding in most steps, and a pause would waste the solve.
/// Returns false if a new pair has a body from outside.
bool GroupStepper::list_new_pairs() {
  for (const SolverBody& own : own_bodies()) world_.broad_phase.widen(*own.body);
  for (BodyPair* pair : world_.add_pairs()) {
    if (pair->is_sensor) continue;
    if (slots_[pair->a] == no_index || slots_[pair->b] == no_index) return false;
    pairs_.push_back(pair);
    load(*pair);
  }
  return true;
}

void GroupStepper::load(const Group& group) {
  pairs_.clear();
  notes_.clear();
  halved_pairs_.clear();
  for (const std::uint32_t index : group.pairs) pairs_.push_back(&*world_.pairs[index].pair);
  load_own_bodies(group);
  has_bouncy_pair_ = false;
  for (BodyPair* pair : pairs_) load(*pair);
  has_mesh_ = has_sleeper_ = false;
  for (const SolverBody& body : bodies_) {
    has_mesh_ |= body.body->has_mesh;
    has_sleeper_ |= body.body->is_asleep();
  }
  load_joints(group);
}

void GroupStepper::load_own_bodies(const Group& group) {
  bodies_.clear();
  for (std::size_t i = 0; i < group.bodies.size() + loads_ahead; ++i) {
    if (i < group.bodies.size()) world_.bodies[group.bodies[i]]->prefetch();
    if (i < std::min(group.joints.size(), tuning::small_island))
      world_.joints.slots[group.joints[i]]->prefetch();
    if (i < std::min(pairs_.size(), tuning::small_island)) pairs_[i]->prefetch(false);
    if (i >= loads_ahead) slot_of(group.bodies[i - loads_ahead]);
  }
  own_count_ = bodies_.size();
  unseen_energy_ = last_duration_ = 0;
  is_rough_ = has_hook_ = false;
  may_leap_ = is_heap();
  for (const SolverBody& own : own_bodies()) {
    const RigidBody& body = *own.body;
    unseen_energy_ += body.mass.mass * body.tolerance;
    last_duration_ = std::max(last_duration_, std::min(body.last_substep, step_));
    is_rough_ |= body.was_rough;
    has_hook_ |= body.may_hang;
    may_leap_ &= !own.is_forced;
  }
  unseen_energy_ *= length(gravity_) * tuning::near;
}

void GroupStepper::load_joints(const Group& group) {
  joints_.clear();
  std::vector<const Joint*>& joints = loaded_joints_;
  joints.clear();
  std::vector<std::size_t> leaders;
  for (const std::uint32_t index : group.joints) joints.push_back(&*world_.joints.slots[index]);
  own_joint_count_ = joints.size();
  for (std::size_t i = 0; i < own_joint_count_; ++i) {
    may_leap_ &= joints[i]->applied_force == 0;
    const Joint* leader = world_.joints.leader_of(*joints[i]);
    if (leader == nullptr) continue;
    const auto own = std::ranges::lower_bound(group.joints, leader->id.index());
    const bool is_own = own != group.joints.end() && *own == leader->id.index();
    leaders.push_back(is_own ? static_cast<std::size_t>(own - group.joints.begin())
                             : joints.size());
    if (!is_own) joints.push_back(leader);
  }
  has_rope_ = false;
  for (const Joint* joint : joints) {
    has_rope_ |= joint->type == JointType::distance;
    for (const std::uint32_t body : joint->bodies) {
      const std::uint32_t slot = slot_of(body);
      bodies_[slot].is_tied = true;
      bodies_[slot].is_jointed = bodies_[slot].is_free;
    }
  }
  for (const Joint* joint : joints) {
    if (is_heap() && joints_.size() + loads_ahead < joints.size())
      joints[joints_.size() + loads_ahead]->prefetch();
    const bool is_own = joints_.size() < own_joint_count_;
    joints_.emplace_back(*joint, slot_of(joint->bodies[0]), slot_of(joint->bodies[1]), bodies_,
                         is_own ? joint->position : world_.driven_position(*joint, step_ - left_),
                         step_);
  }
  auto leader = leaders.begin();
  for (std::size_t i = 0; i < own_joint_count_; ++i) {
    if (joints[i]->leader != no_index) joints_[i].set_leader(joints_[*leader++]);
  }
}

void GroupStepper::save(const Group& group) {
  for (std::size_t slot = 0; slot < own_count_; ++slot) {
    RigidBody& body = *world_.bodies[group.bodies[slot]];
    body.move_to(bodies_[slot].now);
    body.velocity = bodies_[slot].start;
    body.trend = bodies_[slot].trend;
    body.drift = bodies_[slot].drift;
    body.lag = bodies_[slot].lag;
    body.last_substep = last_duration_;
    body.was_rough = is_rough_;
    body.is_loaded = bodies_[slot].is_loaded;
    body.is_held = bodies_[slot].is_held;
    body.steady_spin = bodies_[slot].steady_spin;
    body.swing_bulk = bodies_[slot].swing_bulk;
    body.clock = left_ > 0 ? std::min(step_ - left_, step_ * (1 - epsilon)) : step_;
  }
  for (std::size_t i = 0; i < own_joint_count_; ++i)
    joints_[i].write_to(*world_.joints.slots[group.joints[i]]);
  for (const SolverBody& body : bodies_) {
    if (body.body != &RigidBody::ground()) slots_[body.body->id.index()] = no_index;
  }
  slots_.back() = no_index;
}

}  // namespace graze::detail
