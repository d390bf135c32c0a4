// A step sorts the awake bodies into groups by their padded bounds, and runs each group on its own
// clock. A group pauses when a body outgrows its padding or presses on a sleeper. The groups are
// then formed again, and one whose bodies have come to different times starts the step afresh.

#include "base/buckets.hpp"
#include "base/disjoint_sets.hpp"
#include "base/public_types.hpp"
#include "dynamics/step/group.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// In units of sqrt(e / g). A longer step is surely a mistake, such as milliseconds for seconds.
constexpr double most_falls_in_step = 1 << 13;
// In radii: the most padding that a body starts a step with. One that rattles in a box needs no
// more, and is then no part of the groups outside it.
constexpr double most_first_padding = 8;

// Each thread keeps this memory between steps, as it does a group's.
thread_local std::vector<StepStart> spare_starts;

class Step {
 public:
  Step(Simulation& world, double duration)
      : world_(world), duration_(duration), gravity_(to_point(world.options.gravity)) {
    for (const auto& body : world_.bodies) {
      if (!body) continue;
      if (body->is_active) check(*body);
      calls_back_ |= body->calls_back;
      has_sleeper_ |= body->is_asleep();
    }
  }

  /// Whether any body runs the user's code, which may throw.
  bool calls_back() const { return calls_back_; }

  void run() {
    begin();
    do {
      form_groups();
      run_groups();
      has_run_ = true;
    } while (resume());
    end();
    spare_starts = std::move(starts_);
  }

 private:
  void check(const RigidBody& body) const {
    const double acceleration = norm1(gravity_) + body.inverse_mass * norm1(body.force);
    const double speed = norm1(body.velocity.linear) + norm1(body.velocity.angular) * body.lever;
    const double path = (speed + acceleration * duration_) * duration_;
    const char* fault = nullptr;
    if (!(norm1(body.frame.center) + 64 * path <= max_coordinate) ||
        (norm1(body.torque) > 0 &&
         !(norm1(body.torque) * greatest_coordinate(body.inverse_moments) * duration_ <=
           max_coordinate))) {
      fault = "this step would take it out of range";
    } else if (body.is_dynamic() &&
               duration_ * duration_ * length(gravity_) >
                   most_falls_in_step * most_falls_in_step * body.natural_tolerance) {
      fault = "the step is far too long for its size";
    }
    if (fault != nullptr) blame(body.options.name, &body, Error(ErrorCode::limit_exceeded, fault));
  }

  void pad(RigidBody& body) {
    if (body.type == BodyType::fixed || !body.has_shape) return;
    Velocity mean = body.velocity + (duration_ / 2) * body.trend;
    mean.angular = body.swing_of(body.frame, mean.angular);
    double travel = duration_ * mean.speed_within(body.lever);
    double room = 0;
    Point ahead{};
    double reach = 2;
    if (body.is_dynamic()) {
      const double most = most_first_padding * body.radius;
      // What goes as foreseen is listed halfway along its path, and needs far less padding. A mesh
      // would lose more by the pairs that then come and go.
      if (travel <= most && !body.is_loaded && !body.was_rough && !body.has_mesh) {
        ahead = (duration_ / 2) * mean.linear;
        reach = tuning::leeway;
      }
      travel = std::min(travel, most);
      room = tuning::margin * body.natural_tolerance;
    } else if (body.radius == infinity && norm1(body.velocity.angular) > 0) {
      travel = max_coordinate;
    }
    const double wanted = std::min(reach * (travel - length(ahead)) + 3 * room, max_coordinate);
    const double needed = body.frame.moved_since(body.listed, body.lever) + 1.25 * travel + room;
    if (needed > body.padding || body.padding > 4 * wanted) world_.list(body, wanted, ahead);
  }

  /// Wakes what a body that moves by itself, or was moved, may reach.
  void wake_ahead_of_drivers() {
    for (const ListedPair& listed : world_.pairs) {
      RigidBody& a = *world_.bodies[listed.bodies.a];
      RigidBody& b = *world_.bodies[listed.bodies.b];
      if (listed.is_sensor || a.is_active == b.is_active || a.is_free() || b.is_free()) continue;
      const BodyPair& pair = *listed.pair;
      const RigidBody& driver = a.is_active ? a : b;
      const double reach = std::min(driver.padding + tuning::near * pair.tolerance, max_coordinate);
      if (within_distance(a.shape, a.pose(), b.shape, b.pose(), reach))
        world_.wake(a.is_active ? b : a);
    }
    for (const auto& joint : world_.joints.slots) {
      if (!joint) continue;
      bool is_active = false;
      bool has_sleeper = false;
      world_.joints.for_each_body(*joint, [&](std::uint32_t index) {
        is_active |= world_.bodies[index]->is_active;
        has_sleeper |= world_.bodies[index]->is_asleep();
      });
      if (is_active && has_sleeper) world_.wake(*joint);
    }
  }

  /// Notes where each body that has just become active starts from, and sets its clock.
  void admit(double clock) {
    for (std::size_t index = 0; index < world_.bodies.size(); ++index) {
      auto& body = world_.bodies[index];
      const auto& later = world_.bodies[std::min(index + 2, world_.bodies.size() - 1)];
      if (later && later->is_active) later->prefetch();
      if (!body || !body->is_active || is_admitted_[index] != 0) continue;
      is_admitted_[index] = 1;
      is_free_[index] = body->is_dynamic() ? 1 : 0;
      starts_[index] = {body->frame, body->velocity, body->trend, body->lag};
      body->clock = clock;
      pad(*body);
    }
  }

  void begin() {
    starts_.resize(std::max(starts_.size(), world_.bodies.size()));
    is_admitted_.assign(world_.bodies.size(), 0);
    is_free_.assign(world_.bodies.size(), 0);
    admit(0);
    world_.list_pairs();
    if (!has_sleeper_) return;
    wake_ahead_of_drivers();
    admit(0);
  }

  void form_groups() {
    world_.list_pairs();
    const Bodies& bodies = world_.bodies;
    DisjointSets sets(bodies.size());
    const auto tie = [&](std::uint32_t& first, std::uint32_t body) {
      if (is_free_[body] == 0) return;
      if (first == no_index) {
        first = body;
      } else {
        sets.join(first, body);
      }
    };
    const ListedPairs& pairs = world_.pairs;
    std::vector<std::uint32_t> of_pair(pairs.size(), no_index);
    std::vector<std::uint32_t>& of_joint = groups_of_joints_;
    of_joint.assign(world_.joints.slots.size(), no_index);
    for (std::size_t i = 0; i < of_pair.size(); ++i) {
      if (pairs[i].is_sensor) continue;
      for (const std::uint32_t body : {pairs[i].bodies.a, pairs[i].bodies.b}) tie(of_pair[i], body);
    }
    for (const auto& [joint, body] : world_.joints.ties()) tie(of_joint[joint], body);
    std::vector<std::uint32_t> of_body(bodies.size(), no_index);
    std::uint32_t count = 0;
    for (std::uint32_t body = 0; body < bodies.size(); ++body) {
      if (is_free_[body] != 0)
        of_body[body] = sets.least(body) == body ? count++ : of_body[sets.least(body)];
    }
    for (auto* groups : {&of_pair, &of_joint}) {
      for (std::uint32_t& group : *groups) group = group == no_index ? group : of_body[group];
    }
    bodies_.assign(of_body, count);
    pairs_.assign(of_pair, count);
    joints_.assign(of_joint, count);

    groups_.clear();
    for (std::size_t i = 0; i < count; ++i) {
      const Group group{bodies_[i], pairs_[i], joints_[i]};
      const double clock = bodies[group.bodies[0]]->clock;
      if (has_run_ && std::ranges::any_of(group.bodies, [&](std::uint32_t body) {
            return bodies[body]->clock != clock;
          }))
        start_afresh(group);
      if (bodies[group.bodies[0]]->clock < duration_) groups_.push_back(group);
    }
  }

  void start_afresh(const Group& group) {
    for (const std::uint32_t index : group.pairs) {
      BodyPair& pair = *world_.pairs[index].pair;
      const auto has_moved = [&](std::uint32_t body) {
        return world_.bodies[body]->is_free() && world_.bodies[body]->clock > 0;
      };
      if (!has_moved(pair.a) && !has_moved(pair.b)) continue;
      pair.restart();
      pair.touch.step_impulse = {};
      pair.touch.hardest_press = 0;
    }
    for (const std::uint32_t index : group.bodies) {
      RigidBody& body = *world_.bodies[index];
      body.move_to(starts_[index].frame);
      body.velocity = starts_[index].velocity;
      body.trend = starts_[index].trend;
      body.lag = starts_[index].lag;
      body.clock = 0;
    }
    for (const std::uint32_t index : group.joints) {
      world_.joints.slots[index]->position = world_.joints.slots[index]->last_position;
      world_.joints.slots[index]->is_broken = false;
    }
  }

  void run_groups() {
    const auto size_of = [](const Group& group) {
      return group.bodies.size() + 4 * (group.pairs.size() + group.joints.size());
    };
    std::size_t size = 0;
    for (const Group& group : groups_) size += size_of(group);
    // A heap that is most of the work runs last, and has all the threads to itself.
    const auto heap = std::ranges::find_if(groups_, [&](const Group& group) {
      return group.bodies.size() > tuning::small_island && 4 * size_of(group) > 3 * size;
    });
    const bool has_heap = heap != groups_.end();
    if (has_heap) std::swap(*heap, groups_.back());
    const std::size_t count = groups_.size() - (has_heap ? 1 : 0);
    // A task is worth handing out from about this many bodies and pairs.
    constexpr std::size_t task_size = 128;
    const std::size_t grain = 1 + count * std::max(task_size, size / 64) / (size + 1);
    for_each_range(count, has_more_threads() ? grain : count,
                   [&](std::size_t begin, std::size_t end) {
                     GroupStepper stepper(world_, duration_, false);
                     for (std::size_t i = begin; i < end; ++i) stepper.run(groups_[i]);
                   });
    if (has_heap) GroupStepper(world_, duration_, true).run(groups_.back());
  }

  /// Gives the groups that paused what they paused for. Returns whether any did.
  bool resume() {
    bool has_paused = false;
    for (const Group& group : groups_) {
      const double clock = world_.bodies[group.bodies[0]]->clock;
      if (clock == duration_) continue;
      has_paused = true;
      for (const std::uint32_t index : group.bodies)
        world_.broad_phase.widen(*world_.bodies[index]);
    }
    for (std::size_t i = 0; i < world_.pairs.size() && has_sleeper_; ++i) {
      BodyPair& pair = *world_.pairs[i].pair;
      if (!std::exchange(pair.wakes_sleeper, false)) continue;
      RigidBody& a = *world_.bodies[pair.a];
      RigidBody& b = *world_.bodies[pair.b];
      if (a.is_active && b.is_active) continue;
      world_.wake(a.is_active ? b : a);
      admit((a.is_active && is_admitted_[pair.a] != 0 ? a : b).clock);
    }
    return has_paused;
  }

  void remove_broken_joints() {
    for (const auto& joint : world_.joints.slots) {
      if (!joint || !joint->is_broken) continue;
      world_.breaks.push_back(
          {joint->id, joint->options.name, to_vec3(joint->force), to_vec3(joint->torque)});
      world_.remove(*joint);
    }
  }

  void end() {
    bool has_broken = false;
    for (std::size_t index = 0; index < world_.joints.slots.size(); ++index) {
      auto& joint = world_.joints.slots[index];
      if (!joint) continue;
      joint->applied_force = 0;
      has_broken |= joint->is_broken;
      if (groups_of_joints_[index] == no_index &&
          (body_of(*joint, 0, world_.bodies).type == BodyType::kinematic ||
           body_of(*joint, 1, world_.bodies).type == BodyType::kinematic))
        joint->position = world_.driven_position(*joint, duration_);
      joint->last_position = joint->position;
    }
    for (std::uint32_t index = 0; index < is_admitted_.size(); ++index) {
      if (is_admitted_[index] == 0) continue;
      world_.shown.move_later(index);
      if (is_free_[index] != 0) continue;
      RigidBody& body = *world_.bodies[index];
      if (!body.velocity.is_zero())
        body.move_to(body.coasted(body.frame, body.velocity, duration_, infinity));
    }
    report_events(world_, starts_);
    world_.breaks.clear();
    if (has_broken) remove_broken_joints();
    fall_asleep(world_, duration_);
    for (std::size_t index = 0; index < is_admitted_.size(); ++index) {
      if (is_admitted_[index] == 0) continue;
      RigidBody& body = *world_.bodies[index];
      if (body.is_pushed) {
        body.force = to_point(body.options.force);
        body.torque = to_point(body.options.torque);
      }
      body.is_pushed = body.was_placed = false;
    }
    world_.time += duration_;
  }

  Simulation& world_;
  double duration_;
  Point gravity_;
  bool calls_back_ = false, has_sleeper_ = false, has_run_ = false;
  std::vector<StepStart> starts_ = std::move(spare_starts);
  std::vector<std::uint8_t> is_admitted_, is_free_;
  std::vector<std::uint32_t> groups_of_joints_;
  Buckets bodies_, pairs_, joints_;
  std::vector<Group> groups_;  // Those that are still to run.
};

}  // namespace

void step(Simulation& simulation, double duration) {
  if (!(duration > 0 && duration <= max_coordinate))
    throw Error(ErrorCode::invalid_argument,
                duration > max_coordinate && duration < infinity
                    ? "the step's duration is too long"
                    : "the step's duration is not positive and finite");
  Step step(simulation, duration);
  if (!step.calls_back()) return step.run();
  Simulation before = simulation;
  try {
    step.run();
  } catch (...) {
    simulation = std::move(before);
    throw;
  }
}

}  // namespace graze::detail
