#pragma once

#include <map>
#include <utility>

#include "dynamics/contact/body_pair.hpp"
#include "dynamics/contact/rods.hpp"
#include "dynamics/joint/joint_table.hpp"
#include "graze/error.hpp"

namespace graze::detail {

/// All that a `World` holds.
class Simulation {
 public:
  /// Two bodies' indices, the lower first.
  using PairKey = std::pair<std::uint32_t, std::uint32_t>;

  /// Throws `Error` for a handle that names no body here.
  const RigidBody& body(World::Handle id) const;
  RigidBody& body(World::Handle id) {
    return const_cast<RigidBody&>(std::as_const(*this).body(id));
  }
  bool contains(World::Handle id) const { return broad_phase.contains(id.handle_); }
  static Scene::Handle handle_of(const RigidBody& body) { return body.id.handle_; }

  World::Handle add(RigidBody added);
  /// Puts another body in one's place, with its handle, pairs and joints.
  void replace(RigidBody& old, RigidBody fresh);
  void remove(RigidBody& removed);
  void remove(const Joint& removed);
  /// Wakes a body and all that fell asleep with it.
  void wake(RigidBody& woken);
  void wake(const Joint& joint);
  /// Wakes a body and all that is near it.
  void disturb(RigidBody& disturbed);
  /// After a jump, or a change to the body: nothing is known of its pairs.
  void renew(RigidBody& changed);
  /// Tells the scene that users query where a body is now.
  void show(const RigidBody& moved);
  /// Tells the broad phase where a body is now, and how far from there it may go.
  void list(RigidBody& moved, double padding);
  /// Tells it of a `padding` that has grown since.
  void widen(const RigidBody& body);
  /// Lists the pairs afresh.
  void list_pairs();
  /// For a joint between bodies that no force moves: near its position after this time.
  double driven_position(const Joint& joint, double duration) const;

  ContactEvent event_of(const BodyPair& pair, ContactEvent::Type type) const;

  WorldOptions options;
  double time = 0;
  Bodies bodies;
  JointTable joints;
  Scene broad_phase;  // Every body, padded, at its `listed` place.
  Scene shown;        // For users' queries.
  std::vector<std::uint32_t> body_of_shown;
  std::map<PairKey, ContactMaterial> materials;
  bool are_pairs_listed = true;
  std::vector<BodyPair> pairs;  // In the order of their keys.
  std::vector<ContactEvent> events, next_events;
  std::vector<JointBreak> breaks;

 private:
  /// What sorting out the broad phase's pairs needs of a body.
  struct Listing {
    PlacedRod reach;  // It holds the body with its padding.
    bool is_dynamic, is_sensor;
  };

  void enter_scenes(RigidBody& body);
  void set_reach(const RigidBody& body);
  std::vector<PairKey> near_keys() const;
  BodyPair make_pair(const PairKey& key);

  std::vector<Listing> listings_;  // By body.
  // Empty. Fresh pages would cost a heap a thirtieth of its time.
  std::vector<BodyPair> spare_pairs_;
};

/// An active body as a step found it.
struct StepStart {
  Frame frame;
  Velocity velocity, trend;
};

/// Throws `Error`, before any change, for a step that cannot be taken.
void step(Simulation& simulation, double duration);

/// Lists the contacts that began or ended in the step just taken. `starts` is by body.
void report_events(Simulation& simulation, std::span<const StepStart> starts);

/// After a step of this duration, puts to sleep the islands that have rested long enough.
void fall_asleep(Simulation& simulation, double duration);

/// Throws the error again, with the body's name in front.
[[noreturn]] void blame(const std::string& name, const RigidBody* body, const Error& error);

}  // namespace graze::detail
