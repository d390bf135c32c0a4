#pragma once

#include <string>
#include <utility>
#include <vector>

#include "dynamics/solver/islands.hpp"
#include "graze/error.hpp"

namespace graze::detail {

/// All that a `World` holds.
class Simulation {
 public:
  /// Throws `Error` for a handle that names no body here.
  const RigidBody& body(World::Handle id) const;
  RigidBody& body(World::Handle id) {
    return const_cast<RigidBody&>(std::as_const(*this).body(id));
  }
  bool contains(World::Handle id) const { return scene.contains(id.handle_); }
  static Scene::Handle handle_of(const RigidBody& body) { return body.id.handle_; }

  World::Handle add(RigidBody added, std::uint32_t group, std::uint32_t mask);
  void remove(RigidBody& removed);
  /// Wakes a body and all that fell asleep with it.
  void wake(RigidBody& woken);
  /// Wakes a body and all that is near it.
  void disturb(RigidBody& disturbed);
  /// Tells the scene where a body is now.
  void show(const RigidBody& moved) { scene.move(handle_of(moved), moved.pose()); }
  /// Lists the pairs afresh, for the bodies' present places and paddings.
  void list_pairs();

  ContactEvent event_of(const BodyPair& pair, ContactEvent::Type type) const;

  WorldOptions options;
  double time = 0;
  Bodies bodies;
  Scene scene;
  bool are_pairs_listed = true;
  std::vector<BodyPair> pairs;  // By their lower index, and then their higher.
  std::vector<ContactEvent> events;
  std::vector<ContactEvent> next_events;
};

/// Throws `Error`, before any change, for a step that cannot be taken.
void step(Simulation& simulation, double duration);

/// Lists the contacts that began or ended in the step just taken.
void report_events(Simulation& simulation);

/// After a step of this duration, puts to sleep the islands that have rested long enough.
void fall_asleep(Simulation& simulation, const Islands& islands, double duration);

/// Throws the error again, with the body's name in front.
[[noreturn]] void blame(const std::string& name, const RigidBody* body, const Error& error);

}  // namespace graze::detail
