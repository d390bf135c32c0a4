// Speeds and times are judged by those of a fall through the body's tolerance.

#include "base/disjoint_sets.hpp"
#include "base/public_types.hpp"
#include "dynamics/simulation.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// A wide swing turns back once or twice near its end, and only rocking does so this often.
constexpr int rocking_reversals = 3;
// What goes on for so many, in quick succession, is kept up by the errors of its own contacts.
constexpr int jitter_reversals = 24;
// In units of sqrt(g / e): a few swings then take most of the motion.
constexpr double rocking_damping = 0.2;

/// Rigid faces lose nothing as they rock on a corner, and would do so for ever. A body that keeps
/// turning back near one place is slowed on its way back. What travels, or
/// swings more widely, is never touched.
void damp_rocking(RigidBody& body, double gravity, double duration) {
  if (!body.is_loaded) {
    body.rocking_center.reset();
    body.reversals = 0;
    return;
  }
  const double tolerance = std::min(body.tolerance, body.natural_tolerance);
  // Fine facets take a little from every swing, but less than the errors of so slow a one.
  const double faint_energy = body.mass.mass * gravity * tolerance;
  const bool is_faint = body.triangles > tuning::fine_mesh &&
                        body.kinetic_energy(body.frame, body.velocity) <= faint_energy;
  const double range = is_faint ? body.radius : tuning::stride * tolerance;
  const Transform place = body.frame.whole();
  if (!body.rocking_center || place.moved_since(*body.rocking_center, body.radius) > range) {
    body.rocking_center = place;
    body.reversals = 0;
    return;
  }
  const Quaternion turn = place.turn * body.rocking_center->turn.inverse();
  const bool returns = dot(body.frame.center - body.rocking_center->center, body.velocity.linear) +
                           turn.w * body.radius * body.radius * dot(turn.v, body.velocity.angular) <
                       0;
  body.time_since_reversal += duration;
  if (body.time_since_reversal > tuning::resting_time * duration)
    body.reversals = std::min(body.reversals, rocking_reversals + static_cast<int>(!returns));
  const bool rocks = body.reversals >= rocking_reversals;
  if (returns == (body.reversals % 2 == 0)) {
    body.reversals += body.reversals > jitter_reversals ? -1 : 1;
    body.time_since_reversal = 0;
  }
  if (rocks && returns) {
    const double rate = rocking_damping * std::sqrt(gravity / tolerance);
    body.velocity = (1 / (1 + rate * duration)) * body.velocity;
  }
}

/// A pin that turns about its axis moves far less than its radius says.
bool has_stayed(const RigidBody& body, double most) {
  const Transform place = body.frame.whole();
  if (place.moved_since(body.rest_transform, body.radius) <= most) return true;
  const Point turn = 2 * (place.turn * body.rest_transform.turn.inverse()).v;
  // The ends of a rod move by the root of three times its mean.
  const double turned =
      std::sqrt(6 * body.kinetic_energy(body.frame, {{}, turn}) * body.inverse_mass);
  return place.moved_since(body.rest_transform, body.radius / 16) + turned <= most;
}

/// Returns whether the body has rested long enough to sleep.
bool time_rest(RigidBody& body, double gravity, double duration) {
  const double tolerance = std::min(body.tolerance, body.natural_tolerance);
  const double speed = body.velocity.speed_within(body.radius);
  const bool rests = speed <= tuning::falling_speed(gravity, tuning::touching * tolerance) &&
                     !body.is_pushed && has_stayed(body, tuning::near * tolerance);
  body.rest_time = rests ? body.rest_time + duration : 0;
  if (!rests) body.rest_transform = body.frame.whole();
  // What has gained speed in every step is only starting, however slowly, unless that has all but
  // levelled off.
  const bool gains =
      (speed - body.last_speed) * (body.rest_time + duration) > speed * duration / 64;
  body.is_starting = (body.is_starting || body.rest_time <= 2 * duration) && gains;
  body.last_speed = speed;
  if (body.reversals >= jitter_reversals && !body.is_pushed &&
      body.kinetic_energy(body.frame, body.velocity) <=
          body.mass.mass * gravity * tuning::near * tolerance)
    return true;
  if (body.is_starting) return false;
  return body.rest_time >= tuning::resting_time * duration &&
         (gravity == 0 || body.rest_time >= tuning::resting_time * std::sqrt(tolerance / gravity));
}

/// Whether a joint has a running motor, or creeps against its damping.
bool is_on_its_way(const Joint& joint, const Simulation& world) {
  const Drive drive = joint.options.drive.value_or(Drive{});
  const double damping = drive.damping + joint.options.damping;
  if (damping == 0) return false;
  if (drive.damping > 0 && drive.velocity != 0) return true;
  const RigidBody& a = body_of(joint, 0, world.bodies);
  const RigidBody& b = body_of(joint, 1, world.bodies);
  const RigidBody& moved = b.is_dynamic() ? b : a;
  const double lever = joint.is_angular() ? moved.radius : 1;
  const double rate =
      joint.options.type == JointType::ball
          ? length(b.velocity.angular - a.velocity.angular)
          : std::abs(axes_of(joint, world.bodies).position.axis.rate(a.velocity, b.velocity));
  if (drive.stiffness > 0)
    return damping * rate * lever > drive.stiffness * tuning::touching * moved.tolerance;
  // A damper that bears a share of the weight which the solver can tell is still giving way.
  const double weight = moved.mass.mass * length(to_point(world.options.gravity));
  return damping * rate > tuning::rough_precision * weight * lever;
}

/// The awake bodies that lean on each other or are joined, and which of those sets must stay awake.
class RestingIslands {
 public:
  RestingIslands(const Simulation& world, std::vector<bool> is_restless)
      : sets_(world.bodies.size()), is_restless_(std::move(is_restless)) {
    std::uint32_t first = no_index;
    bool is_driven = false;
    const auto add = [&](std::uint32_t index) {
      const RigidBody& body = *world.bodies[index];
      is_driven |= body.is_active && !body.is_dynamic();
      if (!body.is_free()) return;
      if (first == no_index) first = index;
      sets_.join(first, index);
    };
    const auto finish = [&] {
      if (first != no_index && is_driven) is_restless_[first] = true;
      first = no_index;
      is_driven = false;
    };
    for (const ListedPair& listed : world.pairs) {
      const BodyPair& pair = *listed.pair;
      // What jitters may be off its support just now.
      const bool jitters = std::max(world.bodies[pair.a]->reversals,
                                    world.bodies[pair.b]->reversals) >= jitter_reversals;
      const double reach = (jitters ? tuning::margin : tuning::near) * pair.tolerance;
      if (!pair.is_loaded() && pair.least_gap > reach) continue;
      add(pair.a);
      add(pair.b);
      finish();
    }
    for (const auto& joint : world.joints.slots) {
      if (!joint) continue;
      world.joints.for_each_body(*joint, add);
      is_driven |= is_on_its_way(*joint, world);
      finish();
    }
    for (std::uint32_t index = 0; index < is_restless_.size(); ++index) {
      if (is_restless_[index]) is_restless_[sets_.least(index)] = true;
    }
  }

  std::uint32_t first_of(std::uint32_t body) { return sets_.least(body); }
  bool may_sleep(std::uint32_t body) { return !is_restless_[first_of(body)]; }

 private:
  DisjointSets sets_;
  std::vector<bool> is_restless_;
};

}  // namespace

void fall_asleep(Simulation& simulation, double duration) {
  const double gravity = length(to_point(simulation.options.gravity));
  std::vector<bool> is_restless(simulation.bodies.size());
  bool has_rested = false;
  for (auto& body : simulation.bodies) {
    if (!body || !body->is_active) continue;
    if (!body->is_dynamic()) {
      body->is_active = !body->velocity.is_zero();
      continue;
    }
    damp_rocking(*body, gravity, duration);
    if (simulation.options.sleeping && time_rest(*body, gravity, duration)) {
      has_rested = true;
    } else {
      is_restless[body->id.index()] = true;
    }
  }
  if (!has_rested) return;
  RestingIslands islands(simulation, std::move(is_restless));
  for (auto& body : simulation.bodies) {
    if (!body || !body->is_free() || !islands.may_sleep(body->id.index())) continue;
    body->is_active = false;
    body->velocity = body->trend = {};
    body->lag = 0;
    std::swap(body->next_sleeper,
              simulation.bodies[islands.first_of(body->id.index())]->next_sleeper);
  }
}

}  // namespace graze::detail
