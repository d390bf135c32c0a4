// Speeds and times are judged by those of a fall through the body's tolerance.

#include <algorithm>
#include <cmath>

#include "dynamics/simulation.hpp"

namespace graze::detail {
namespace {

void time_rest(RigidBody& body, double gravity, double duration) {
  const bool rests =
      body.speed <= 0.05 * std::sqrt(gravity * body.tolerance) &&
      norm1(body.force) + norm1(body.torque) == 0 &&
      body.transform.moved_since(body.rest_transform, body.lever) <= body.tolerance / 4;
  body.rest_time = rests ? body.rest_time + duration : 0;
  if (!rests) body.rest_transform = body.transform;
}

bool is_at_rest(const Island& island, const Bodies& bodies, double gravity, double duration) {
  const auto has_rested = [&](const RigidBody* body) {
    return body->rest_time >= 16 * duration &&
           (gravity == 0 || body->rest_time >= 25 * std::sqrt(body->tolerance / gravity));
  };
  const auto drives = [&](std::uint32_t i) {
    return !bodies[i]->is_dynamic() && bodies[i]->is_active;
  };
  return std::ranges::all_of(island.bodies, has_rested) &&
         std::ranges::none_of(island.pairs, [&](const BodyPair* pair) {
           return drives(pair->a) || drives(pair->b);
         });
}

}  // namespace

void fall_asleep(Simulation& simulation, const Islands& islands, double duration) {
  const Vec3& pull = simulation.options.gravity;
  const double gravity = length({pull[0], pull[1], pull[2]});
  for (auto& body : simulation.bodies) {
    if (!body || !body->is_active) continue;
    if (body->is_dynamic()) {
      time_rest(*body, gravity, duration);
    } else if (!body->is_moving()) {
      body->is_active = false;
      body->travel = 0;
    }
  }
  for (std::size_t i = 0; i < islands.size() && simulation.options.sleeping; ++i) {
    const Island island = islands[i];
    if (!is_at_rest(island, simulation.bodies, gravity, duration)) continue;
    std::uint32_t previous = island.bodies.back()->id.index();
    for (RigidBody* body : island.bodies) {
      body->is_active = false;
      body->velocity = {};
      body->speed = 0;
      body->next_sleeper = std::exchange(previous, body->id.index());
    }
  }
}

}  // namespace graze::detail
