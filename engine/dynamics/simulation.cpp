#include "dynamics/simulation.hpp"

#include <algorithm>

namespace graze::detail {
namespace {

std::pair<std::uint32_t, std::uint32_t> key_of(const BodyPair& pair) {
  return std::minmax(pair.a, pair.b);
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

World::Handle Simulation::add(RigidBody added, std::uint32_t group, std::uint32_t mask) {
  if (bodies.size() == bodies.capacity()) bodies.reserve(2 * bodies.size() + 1);
  added.id.handle_ =
      scene.add(added.shape, added.pose(),
                {.is_static = added.type == BodyType::fixed, .group = group, .mask = mask});
  const std::uint32_t index = added.next_sleeper = added.id.index();
  if (index >= bodies.size()) bodies.resize(index + 1);
  are_pairs_listed = false;
  return bodies[index].emplace(std::move(added)).id;
}

void Simulation::remove(RigidBody& removed) {
  disturb(removed);
  const std::uint32_t index = removed.id.index();
  std::erase_if(pairs, [&](const BodyPair& pair) {
    if (pair.a != index && pair.b != index) return false;
    if (pair.is_touching) next_events.push_back(event_of(pair, ContactEvent::Type::end));
    return true;
  });
  scene.remove(handle_of(removed));
  bodies[index].reset();
}

void Simulation::wake(RigidBody& woken) {
  woken.rest_time = 0;
  for (RigidBody* next = &woken; !next->is_active;) {
    next->is_active = true;
    next->rest_time = 0;
    next = &*bodies[std::exchange(next->next_sleeper, next->id.index())];
  }
}

void Simulation::disturb(RigidBody& disturbed) {
  wake(disturbed);
  for (const BodyPair& pair : pairs) {
    if (pair.points.empty() || (pair.a != disturbed.id.index() && pair.b != disturbed.id.index()))
      continue;
    wake(*bodies[pair.a]);
    wake(*bodies[pair.b]);
  }
}

void Simulation::list_pairs() {
  for (auto& body : bodies) {
    if (!body) continue;
    body->listed = body->transform;
    if (!body->is_active) continue;
    show(*body);
    scene.set_padding(handle_of(*body), body->padding);
  }
  std::vector<std::pair<std::uint32_t, std::uint32_t>> keys;
  for (const auto& [a, b] : scene.overlapping_pairs()) {
    if (bodies[a.handle.index()]->is_dynamic() || bodies[b.handle.index()]->is_dynamic())
      keys.emplace_back(std::minmax({a.handle.index(), b.handle.index()}));
  }
  if (!std::ranges::is_sorted(keys)) std::ranges::sort(keys);

  std::vector<BodyPair> merged;
  merged.reserve(keys.size());
  auto old = pairs.begin();
  const auto drop_until = [&](const auto& is_reached) {
    for (; old != pairs.end() && !is_reached(key_of(*old)); ++old) {
      if (old->is_touching) next_events.push_back(event_of(*old, ContactEvent::Type::end));
    }
  };
  for (const auto& key : keys) {
    drop_until([&](const auto& old_key) { return old_key >= key; });
    const RigidBody& first = *bodies[key.first];
    const RigidBody& second = *bodies[key.second];
    if (old != pairs.end() && key_of(*old) == key) {
      merged.push_back(std::move(*old++));
    } else if (first.radius >= second.radius) {
      merged.emplace_back(first, second);
    } else {
      merged.emplace_back(second, first);
    }
  }
  drop_until([](const auto& /*key*/) { return false; });
  pairs = std::move(merged);
  are_pairs_listed = true;
}

}  // namespace graze::detail
