#include <algorithm>

#include "base/public_types.hpp"
#include "dynamics/simulation.hpp"

namespace graze::detail {

ContactEvent Simulation::event_of(const BodyPair& pair, ContactEvent::Type type) const {
  return {type,
          bodies[pair.a]->id,
          bodies[pair.b]->id,
          to_vec3(pair.pressed_point),
          to_vec3(pair.pressed_normal),
          to_vec3(pair.total_impulse + pair.step_impulse)};
}

void report_events(Simulation& simulation) {
  for (BodyPair& pair : simulation.pairs) {
    const RigidBody& a = *simulation.bodies[pair.a];
    const RigidBody& b = *simulation.bodies[pair.b];
    if (!a.is_active && !b.is_active) continue;
    pair.follow(a, b, pair.tolerance / 4);
    // Bodies that only hover keep what they were, so that a contact does not flicker.
    const bool touches =
        pair.hardest_press > 0 || pair.least_gap <= (pair.is_touching ? pair.tolerance / 8 : 0);
    if (touches && !pair.is_touching && pair.hardest_press == 0) {
      const PairPoint& deepest = *std::ranges::min_element(pair.points, {}, &PairPoint::gap);
      pair.pressed_point = b.transform.center + deepest.arm_b;
      pair.pressed_normal = deepest.normal;
    }
    if (touches != pair.is_touching) {
      simulation.next_events.push_back(
          simulation.event_of(pair, touches ? ContactEvent::Type::begin : ContactEvent::Type::end));
    }
    pair.is_touching = touches;
    pair.total_impulse = touches ? pair.total_impulse + pair.step_impulse : Point{};
    pair.step_impulse = {};
    pair.hardest_press = 0;
  }
  simulation.events.swap(simulation.next_events);
  simulation.next_events.clear();
}

}  // namespace graze::detail
