#include "dynamics/simulation.hpp"

#include "dynamics/contact/material.hpp"

namespace graze::detail {
namespace {

Simulation::PairKey key_of(const BodyPair& pair) { return std::minmax(pair.a, pair.b); }

bool has_body(const BodyPair& pair, const RigidBody& body) {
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
  const BodyOptions& given = body.options;
  body.choose_tolerance(options);
  body.next_sleeper = body.id.index();
  broad_phase.set_static(handle_of(body), body.type == BodyType::fixed);
  broad_phase.set_groups(handle_of(body), body.given_shape ? given.group : 0,
                         body.given_shape ? given.mask : 0);
  list(body, 0);
  if (!body.given_shape) return;
  body.shown = shown.add(body.shape, body.pose(),
                         {given.id, body.type == BodyType::fixed, 0, given.group, given.mask});
  if (body.shown.index() >= body_of_shown.size()) body_of_shown.resize(body.shown.index() + 1);
  body_of_shown[body.shown.index()] = body.id.index();
}

World::Handle Simulation::add(RigidBody added) {
  if (bodies.size() == bodies.capacity()) bodies.reserve(2 * bodies.size() + 1);
  added.id.handle_ = broad_phase.add(added.shape, added.pose());
  const std::uint32_t index = added.id.index();
  if (index >= bodies.size()) bodies.resize(index + 1);
  enter_scenes(bodies[index].emplace(std::move(added)));
  return bodies[index]->id;
}

void Simulation::replace(RigidBody& old, RigidBody fresh) {
  broad_phase.set_shape(handle_of(old), fresh.shape);
  disturb(old);
  if (old.given_shape) shown.remove(old.shown);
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
  std::erase_if(pairs, [&](const BodyPair& pair) {
    if (!has_body(pair, removed)) return false;
    if (pair.touch.is_touching) next_events.push_back(event_of(pair, ContactEvent::Type::end));
    return true;
  });
  std::erase_if(materials, [&](const auto& entry) {
    return entry.first.first == index || entry.first.second == index;
  });
  broad_phase.remove(handle_of(removed));
  if (removed.given_shape) shown.remove(removed.shown);
  bodies[index].reset();
}

void Simulation::remove(const Joint& removed) {
  wake(removed);
  for (const auto& other : joints.slots) {
    if (other && joints.leader_of(*other) == &removed) wake(*other);
  }
  are_pairs_listed = false;
  joints.remove(removed.id);
}

void Simulation::wake(RigidBody& woken) {
  woken.rest_time = 0;
  woken.reversals = 0;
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
  for (const BodyPair& pair : pairs) {
    if (pair.points.empty() || !has_body(pair, disturbed)) continue;
    RigidBody& other = *bodies[pair.a + pair.b - disturbed.id.index()];
    if (other.is_dynamic()) wake(other);
  }
}

void Simulation::renew(RigidBody& changed) {
  for (BodyPair& pair : pairs) pair.is_outdated |= has_body(pair, changed);
  are_pairs_listed = false;
}

void Simulation::show(const RigidBody& moved) {
  if (moved.given_shape) shown.move(moved.shown, moved.pose());
}

void Simulation::list(RigidBody& moved, double padding) {
  moved.listed = moved.frame;
  moved.padding = padding;
  const Scene::Handle handle = handle_of(moved);
  const Pose pose = moved.pose_at(moved.frame);
  broad_phase.move_all({&handle, 1}, {&pose, 1}, {&padding, 1});
  listings_.resize(bodies.size());
  listings_[moved.id.index()] = {
      moved.rod ? rod_at(moved, moved.frame) : PlacedRod{moved.frame.center, {0, 0, 1}, 0, 0},
      moved.is_dynamic(), moved.options.is_sensor};
  set_reach(moved);
}

void Simulation::widen(const RigidBody& body) {
  broad_phase.set_padding(handle_of(body), body.padding);
  set_reach(body);
}

void Simulation::set_reach(const RigidBody& body) {
  listings_[body.id.index()].reach.radius =
      (body.rod ? body.rod->radius : body.radius) + body.padding;
  are_pairs_listed = false;
}

double Simulation::driven_position(const Joint& joint, double duration) const {
  const Axis axis = axes_of(joint, bodies).position.axis;
  return joint.position + duration * axis.rate(body_of(joint, 0, bodies).velocity,
                                               body_of(joint, 1, bodies).velocity);
}

std::vector<Simulation::PairKey> Simulation::near_keys() const {
  std::vector<PairKey> joined;
  for (const auto& joint : joints.slots) {
    if (joint && !joint->collides)
      joined.emplace_back(std::minmax(joint->bodies[0], joint->bodies[1]));
  }
  if (!std::ranges::is_sorted(joined)) std::ranges::sort(joined);
  std::vector<PairKey> keys;
  for (const auto& [a, b] : broad_phase.overlapping_pairs())
    keys.emplace_back(std::minmax({a.handle.index(), b.handle.index()}));
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);
  auto skipped = joined.begin();
  std::erase_if(keys, [&](const PairKey& key) {
    while (skipped != joined.end() && *skipped < key) ++skipped;
    return skipped != joined.end() && *skipped == key;
  });
  // With no branch on its outcome, each test overlaps the next.
  std::size_t count = 0;
  for (const PairKey& key : keys) {
    const Listing& first = listings_[key.first];
    const Listing& second = listings_[key.second];
    const bool can_meet = first.is_sensor || second.is_sensor
                              ? first.is_sensor != second.is_sensor
                              : first.is_dynamic || second.is_dynamic;
    const bool is_near = !(RodGap(first.reach, second.reach).gap > 0);
    keys[count] = key;
    count += static_cast<std::size_t>(can_meet && is_near);
  }
  keys.resize(count);
  return keys;
}

BodyPair Simulation::make_pair(const PairKey& key) {
  RigidBody& first = *bodies[key.first];
  RigidBody& second = *bodies[key.second];
  first.prepare_to_meet(second);
  second.prepare_to_meet(first);
  const auto own = materials.find(key);
  const ContactMaterial material =
      own != materials.end() ? own->second
                             : mixed(material_of(first.options), material_of(second.options));
  if (first.radius >= second.radius) return {first, second, material};
  return {second, first, material};
}

void Simulation::list_pairs() {
  const std::vector<PairKey> keys = near_keys();
  are_pairs_listed = true;
  if (std::ranges::equal(keys, pairs, {}, {}, &key_of) &&
      std::ranges::none_of(pairs, &BodyPair::is_outdated))
    return;
  std::vector<BodyPair>& merged = spare_pairs_;
  merged.reserve(keys.size());
  auto old = pairs.begin();
  const auto drop_until = [&](const auto& is_reached) {
    for (; old != pairs.end() && !is_reached(key_of(*old)); ++old) {
      if (old->touch.is_touching) next_events.push_back(event_of(*old, ContactEvent::Type::end));
    }
  };
  for (const PairKey& key : keys) {
    drop_until([&](const PairKey& old_key) { return old_key >= key; });
    if (old == pairs.end() || key_of(*old) != key) {
      merged.push_back(make_pair(key));
    } else if (!old->is_outdated) {
      merged.push_back(std::move(*old++));
    } else {
      BodyPair& pair = merged.emplace_back(make_pair(key));
      pair.touch = old->touch;
      if (pair.a != old++->a) pair.touch.swap_sides();
    }
  }
  drop_until([](const PairKey& /*key*/) { return false; });
  pairs.swap(merged);
  merged.clear();
}

}  // namespace graze::detail
