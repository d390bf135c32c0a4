#include "base/public_types.hpp"
#include "dynamics/simulation.hpp"
#include "dynamics/tuning.hpp"
#include "graze/collision.hpp"

namespace graze::detail {
namespace {

/// A body that passed right through a sensor overlaps it for this one step.
bool sense(BodyPair& pair, const RigidBody& a, const RigidBody& b,
           std::span<const StepStart> starts) {
  const auto motion_of = [&](const RigidBody& body) {
    if (!body.is_active) return Motion(body.pose());
    return Motion(body.pose_at(starts[body.id.index()].frame), body.pose_at(body.frame),
                  body.mass.center);
  };
  if (pair.touch.is_touching) return intersects(a.shape, a.pose(), b.shape, b.pose());
  const Motion of_a = motion_of(a);
  const Motion of_b = motion_of(b);
  const auto entry = time_of_impact(a.shape, of_a, b.shape, of_b);
  if (!entry) return false;
  pair.touch.pressed_point = to_point(entry->point);
  pair.touch.pressed_normal = to_point(entry->normal);
  return entry->time > 0 || intersects(a.shape, a.pose(), b.shape, b.pose());
}

bool is_in_touch(BodyPair& pair, const RigidBody& b) {
  if (pair.touch.hardest_press > 0) return true;
  // Bodies that only hover keep what they were, so that a contact does not flicker.
  if (pair.touch.is_touching) return pair.least_gap <= tuning::near * pair.tolerance;
  if (pair.least_gap > 0) return false;
  const ManifoldPoint& deepest = *std::ranges::min_element(pair.points, {}, &ManifoldPoint::gap);
  pair.touch.pressed_point = b.frame.center + deepest.arm_b;
  pair.touch.pressed_normal = deepest.normal;
  return true;
}

}  // namespace

ContactEvent Simulation::event_of(const BodyPair& pair, ContactEvent::Type type) const {
  return {type,
          bodies[pair.a]->id,
          bodies[pair.b]->id,
          to_vec3(pair.touch.pressed_point),
          to_vec3(pair.touch.pressed_normal),
          to_vec3(pair.touch.total_impulse + pair.touch.step_impulse)};
}

void report_events(Simulation& simulation, std::span<const StepStart> starts) {
  constexpr std::size_t ahead = 8;
  ListedPairs& pairs = simulation.pairs;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i + ahead < pairs.size()) pairs[i + ahead].pair->prefetch_touch();
    BodyPair& pair = *pairs[i].pair;
    if (!pairs[i].is_sensor && !pair.touch.is_touching && pair.touch.hardest_press == 0 &&
        pair.least_gap > 0)
      continue;
    const RigidBody& a = *simulation.bodies[pair.a];
    const RigidBody& b = *simulation.bodies[pair.b];
    if (!a.is_active && !b.is_active) continue;
    if (!pair.is_sensor && !a.is_free() && !b.is_free()) continue;
    Touch& touch = pair.touch;
    const bool touches = pair.is_sensor ? sense(pair, a, b, starts) : is_in_touch(pair, b);
    if (touches != touch.is_touching) {
      simulation.next_events.push_back(
          simulation.event_of(pair, touches ? ContactEvent::Type::begin : ContactEvent::Type::end));
    }
    touch.is_touching = touches;
    touch.total_impulse = touches ? touch.total_impulse + touch.step_impulse : Point{};
    touch.step_impulse = {};
    touch.hardest_press = 0;
  }
  simulation.events.swap(simulation.next_events);
  simulation.next_events.clear();
}

}  // namespace graze::detail
