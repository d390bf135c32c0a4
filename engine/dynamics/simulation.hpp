#pragma once

#include <map>
#include <utility>

#include "dynamics/broad_phase.hpp"
#include "dynamics/contact/pair_list.hpp"
#include "dynamics/joint/joint_table.hpp"
#include "dynamics/shown_scene.hpp"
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
  bool contains(World::Handle id) const { return broad_phase.table().contains(id.handle_); }
  static Scene::Handle handle_of(const RigidBody& body) { return body.id.handle_; }

  World::Handle add(RigidBody added);
  /// Puts another body in one's place, with its handle, pairs and joints.
  void replace(RigidBody& old, RigidBody fresh);
  void remove(RigidBody& removed);
  void remove(const Joint& removed);
  /// For a joint that comes or goes.
  void relink(const Joint& joint);
  /// Wakes a body and all that fell asleep with it.
  void wake(RigidBody& woken);
  void wake(const Joint& joint);
  /// Wakes a body and all that is near it.
  void disturb(RigidBody& disturbed);
  /// After a jump, or a change to the body: nothing is known of its pairs.
  void renew(RigidBody& changed);
  /// Tells the broad phase of a place this far `ahead` of a body, and how far from there it may go.
  void list(RigidBody& moved, double padding, const Point& ahead = {});
  /// Brings the `pairs` up to date with the broad phase.
  void list_pairs();
  /// The same after bodies were only widened. It drops no pair, and returns the new ones.
  std::vector<BodyPair*> add_pairs();
  /// For a joint between bodies that no force moves: near its position after this time.
  double driven_position(const Joint& joint, double duration) const;

  ContactEvent event_of(const BodyPair& pair, ContactEvent::Type type) const;

  WorldOptions options;
  double time = 0;
  Bodies bodies;
  JointTable joints;
  BroadPhase broad_phase;
  ShownScene shown;
  std::map<PairKey, ContactMaterial> materials;
  ListedPairs pairs;
  std::vector<ContactEvent> events, next_events;
  std::vector<JointBreak> breaks;

 private:
  void enter_scenes(RigidBody& body);
  ListedPair make_pair(const IndexPair& key);
  void end_touch(const BodyPair& pair);
};

/// An active body as a step found it.
struct StepStart {
  Frame frame;
  Velocity velocity, trend;
  double lag;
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
