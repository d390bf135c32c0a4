#include "dynamics/simulation.hpp"

#include "dynamics/contact/material.hpp"

namespace graze::detail {
namespace {

bool has_body(const IndexPair& pair, const RigidBody& body) {
  return pair.a == body.id.index() || pair.b == body.id.index();
}

}  // namespace

void blame(const std::string& name, const RigidBody* body, const Error& error) {
  const std::string who = !name.empty()     ? "body \"" + name + "\""
                          : body != nullptr ? "body " + std::to_string(body->id.index())
                                            : "the new body";
  throw Error(error.code(), who + ": " + error.what());
}

const RigidBody& Simulation::body(World::Handle id) const {
  if (!contains(id))
    throw Error(ErrorCode::invalid_argument, "the body was removed, or is not of this world");
  return *bodies[id.index()];
}

void Simulation::enter_scenes(RigidBody& body) {
  body.choose_tolerance(options);
  body.next_sleeper = body.id.index();
  list(body, 0);
  shown.add(body);
}

World::Handle Simulation::add(RigidBody added) {
  if (bodies.size() == bodies.capacity()) bodies.reserve(2 * bodies.size() + 1);
  added.id.handle_ = broad_phase.add(added);
  const std::uint32_t index = added.id.index();
  if (index >= bodies.size()) bodies.resize(index + 1);
  broad_phase.enter(handle_of(added), added);
  enter_scenes(bodies[index].emplace(std::move(added)));
  return bodies[index]->id;
}

void Simulation::replace(RigidBody& old, RigidBody fresh) {
  broad_phase.enter(handle_of(old), fresh);
  disturb(old);
  shown.remove(old);
  fresh.id = old.id;
  old = std::move(fresh);
  enter_scenes(old);
  renew(old);
}

void Simulation::remove(RigidBody& removed) {
  disturb(removed);
  const std::uint32_t index = removed.id.index();
  for (const auto& joint : joints.slots) {
    if (joint && (joint->bodies[0] == index || joint->bodies[1] == index)) remove(*joint);
  }
  std::erase_if(pairs, [&](const ListedPair& listed) {
    if (has_body(listed.bodies, removed)) end_touch(*listed.pair);
    return has_body(listed.bodies, removed);
  });
  std::erase_if(materials, [&](const auto& entry) {
    return entry.first.first == index || entry.first.second == index;
  });
  broad_phase.remove(handle_of(removed));
  shown.remove(removed);
  bodies[index].reset();
}

void Simulation::remove(const Joint& removed) {
  relink(removed);
  for (const auto& other : joints.slots) {
    if (other && joints.leader_of(*other) == &removed) wake(*other);
  }
  joints.remove(removed.id);
}

void Simulation::relink(const Joint& joint) {
  wake(joint);
  broad_phase.touch(joint.bodies[1]);
}

void Simulation::wake(RigidBody& woken) {
  woken.rest_time = 0;
  woken.reversals = 0;
  woken.drift = {};
  for (RigidBody* next = &woken; !next->is_active;) {
    next->is_active = true;
    next->rest_time = 0;
    next->reversals = 0;
    next = &*bodies[std::exchange(next->next_sleeper, next->id.index())];
  }
}

void Simulation::wake(const Joint& joint) {
  joints.for_each_body(joint, [&](std::uint32_t index) {
    if (bodies[index]->is_dynamic()) wake(*bodies[index]);
  });
}

void Simulation::disturb(RigidBody& disturbed) {
  wake(disturbed);
  for (const auto& [key, is_sensor, pair] : pairs) {
    if (!has_body(key, disturbed) || pair->points.empty()) continue;
    RigidBody& other = *bodies[key.a + key.b - disturbed.id.index()];
    if (other.is_dynamic()) wake(other);
  }
}

void Simulation::renew(RigidBody& changed) { broad_phase.touch(changed.id.index(), true); }

void Simulation::list(RigidBody& moved, double padding, const Point& ahead) {
  moved.listed = {moved.frame.center + ahead, moved.frame.turn};
  moved.padding = padding;
  broad_phase.list(moved);
}

double Simulation::driven_position(const Joint& joint, double duration) const {
  const Axis axis = axes_of(joint, bodies).position.axis;
  return joint.position + duration * axis.rate(body_of(joint, 0, bodies).velocity,
                                               body_of(joint, 1, bodies).velocity);
}

ListedPair Simulation::make_pair(const IndexPair& key) {
  RigidBody& first = *bodies[key.a];
  RigidBody& second = *bodies[key.b];
  first.prepare_to_meet(second);
  second.prepare_to_meet(first);
  const auto own = materials.find({key.a, key.b});
  const ContactMaterial material =
      own != materials.end() ? own->second
                             : mixed(material_of(first.options), material_of(second.options));
  if (first.radius >= second.radius) return {key, {first, second, material}};
  return {key, {second, first, material}};
}

void Simulation::end_touch(const BodyPair& pair) {
  if (pair.touch.is_touching) next_events.push_back(event_of(pair, ContactEvent::Type::end));
}

std::vector<BodyPair*> Simulation::add_pairs() {
  std::vector<BodyPair*> added;
  const auto make = [&](const IndexPair& key) {
    ListedPair made = make_pair(key);
    added.push_back(&*made.pair);
    return made;
  };
  merge_pairs(pairs, broad_phase.find_edited_pairs(joints.joined_pairs()), make,
              [](const ListedPair& /*listed*/) { return true; });
  broad_phase.forget_edits();
  return added;
}

void Simulation::list_pairs() {
  if (!broad_phase.has_edits()) return;
  const auto stays = [&](const ListedPair& listed) {
    if (!broad_phase.is_edited(listed.bodies)) return true;
    end_touch(*listed.pair);
    return false;
  };
  merge_pairs(
      pairs, broad_phase.find_edited_pairs(joints.joined_pairs()),
      [&](const IndexPair& key) { return make_pair(key); }, stays);
  for (std::size_t i = 0; i < pairs.size() && broad_phase.has_renewals(); ++i) {
    if (!broad_phase.is_renewed(pairs[i].bodies)) continue;
    ListedPair fresh = make_pair(pairs[i].bodies);
    fresh.pair->touch = pairs[i].pair->touch;
    if (fresh.pair->a != pairs[i].pair->a) fresh.pair->touch.swap_sides();
    pairs[i] = std::move(fresh);
  }
  broad_phase.forget_edits();
}

}  // namespace graze::detail
