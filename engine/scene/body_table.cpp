#include "scene/body_table.hpp"

#include <algorithm>
#include <string>

#include "base/public_types.hpp"
#include "graze/aabb_tree.hpp"
#include "graze/error.hpp"
#include "query/batch.hpp"

namespace graze::detail {
namespace {

// Leaves the places of a tree, holes included, room in 32 bits.
constexpr std::size_t max_scene_bodies = std::size_t{1} << 28;

[[noreturn]] void refuse_body_handle(Scene::Handle body, const std::string& name) {
  throw Error(
      ErrorCode::invalid_argument,
      name + (body == Scene::Handle() ? " was never given a body"
                                      : " is stale: its body was removed, or is in another scene"));
}

bool is_padding(double padding) { return padding >= 0 && padding <= max_coordinate; }

[[noreturn]] void refuse_padding(double padding, const std::string& name) {
  throw Error(ErrorCode::invalid_argument, name + (padding < 0   ? " is negative"
                                                   : padding > 0 ? " is beyond 1e+60"
                                                                 : " is not a number"));
}

void check_list_length(std::size_t length, std::size_t bodies, const char* name) {
  if (length == bodies) return;
  throw Error(ErrorCode::invalid_argument, "there are " + std::to_string(bodies) + " bodies but " +
                                               std::to_string(length) + " " + name);
}

}  // namespace

std::uint32_t BodyTable::slot_of(Handle body) const {
  if (!contains(body)) refuse_body_handle(body, "the handle");
  return body.index_;
}

std::vector<Scene::Member> BodyTable::members(std::span<const std::uint32_t> slots) const {
  std::vector<Scene::Member> result;
  result.reserve(slots.size());
  for (const std::uint32_t slot : slots) result.push_back(member(slot));
  return result;
}

void BodyTable::sort(std::span<std::uint32_t> slots) const {
  std::ranges::sort(slots, {}, [&](std::uint32_t slot) { return labels_[slot].key(); });
}

bool BodyTable::is_listed_as_ignored(std::uint32_t a, std::uint32_t b) const {
  return labels_[a].ignores_some && std::ranges::binary_search(ignored_[a].slots, b);
}

Scene::Handle BodyTable::add(const Shape& shape, const Pose& pose,
                             const SceneBodyOptions& options) {
  const Placement placement = checked_placement(pose, "the pose");
  if (!is_padding(options.padding)) refuse_padding(options.padding, "the padding");
  if (free_slots_.empty()) {
    const std::uint32_t slot = slot_count();
    if (slot == max_scene_bodies) {
      throw Error(ErrorCode::limit_exceeded,
                  "a scene holds at most " + std::to_string(max_scene_bodies) + " bodies");
    }
    solids_.resize(slot + 1);
    boxes_.resize(slot + 1);
    traits_.resize(slot + 1);
    edited.make_room(slot + 1);
    labels_.emplace_back();
    free_slots_.push_back(slot);
  }
  const std::uint32_t slot = free_slots_.back();
  set_bounds(slot, shape, placement, options.padding);
  free_slots_.pop_back();
  solids_[slot] = {shape, options.padding, placement};
  labels_[slot] = {new_handle_stamp(), options.id, options.group, options.mask, options.is_static};
  update_traits(slot);
  ++roster_version_;
  return member(slot).handle;
}

void BodyTable::remove(Handle body) {
  const std::uint32_t slot = slot_of(body);
  edited.insert(slot);
  free_slots_.push_back(slot);
  if (labels_[slot].ignores_some) {
    for (const std::uint32_t other : ignored_[slot].slots) set_ignored(other, slot, false);
    ignored_[slot] = {};
  }
  labels_[slot] = {};
  update_traits(slot);
  ++roster_version_;
  solids_[slot].shape.reset();
}

void BodyTable::move(Handle body, const Pose& pose) {
  const std::uint32_t slot = slot_of(body);
  place(slot, checked_placement(pose, "the pose"), solids_[slot].padding);
}

void BodyTable::move_all(std::span<const Handle> bodies, std::span<const Pose> poses,
                         std::span<const double> paddings) {
  check_list_length(poses.size(), bodies.size(), "poses");
  if (!paddings.empty()) check_list_length(paddings.size(), bodies.size(), "paddings");
  const auto padding_of = [&](std::size_t i) {
    return paddings.empty() ? solids_[bodies[i].index_].padding : paddings[i];
  };

  // Nothing but the bounds changes until all is checked, and those can be found again.
  skews_.resize(bodies.size());
  std::size_t i = 0;
  try {
    for (; i < bodies.size(); ++i) {
      if (!contains(bodies[i])) refuse_body_handle(bodies[i], element_name("bodies", i));
      const double padding = padding_of(i);
      if (!is_padding(padding)) refuse_padding(padding, element_name("paddings", i));
      const std::uint32_t slot = bodies[i].index_;
      const Placement placement = checked_placement(poses[i], "a pose");
      set_bounds(slot, shape(slot), placement, padding);
      skews_[i] = placement.skew;
    }
  } catch (...) {
    for (const Handle body : bodies.first(i)) {
      const BodyView old = view(body.index_);
      set_bounds(body.index_, old.shape, *old.placement, old.padding);
    }
    checked_placement(poses[i], element_name("poses", i));
    throw;
  }
  for (i = 0; i < bodies.size(); ++i) {
    Solid& solid = solids_[bodies[i].index_];
    solid.padding = padding_of(i);
    const double* m = poses[i].data();
    solid.placement = {{{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}},
                       {m[12], m[13], m[14]},
                       skews_[i]};
  }
}

void BodyTable::set_shape(Handle body, const Shape& shape) {
  const std::uint32_t slot = slot_of(body);
  Solid& solid = solids_[slot];
  set_bounds(slot, shape, solid.placement, solid.padding);
  solid.shape = shape;
  update_traits(slot);
}

void BodyTable::set_padding(Handle body, double padding) {
  const std::uint32_t slot = slot_of(body);
  if (!is_padding(padding)) refuse_padding(padding, "the padding");
  place(slot, solids_[slot].placement, padding);
}

void BodyTable::set_static(Handle body, bool is_static) {
  const std::uint32_t slot = slot_of(body);
  edited.insert(slot);
  labels_[slot].is_static = is_static;
  update_traits(slot);
}

void BodyTable::set_groups(Handle body, std::uint32_t group, std::uint32_t mask) {
  const std::uint32_t slot = slot_of(body);
  edited.insert(slot);
  labels_[slot].group = group;
  labels_[slot].mask = mask;
  update_traits(slot);
}

void BodyTable::ignore_pair(Handle a, Handle b, bool is_ignored) {
  const std::uint32_t first = slot_of(a);
  const std::uint32_t second = slot_of(b);
  if (first == second) throw Error(ErrorCode::invalid_argument, "a body is no pair with itself");
  ignored_.resize(slot_count());
  edited.insert(first);
  set_ignored(first, second, is_ignored);
  set_ignored(second, first, is_ignored);
}

void BodyTable::update_traits(std::uint32_t slot) {
  const Label& label = labels_[slot];
  traits_[slot] = {label.stamp != 0, label.is_static, boxes_[slot].is_all_space(),
                   label.ignores_some || label.group == 0 || label.mask != all_groups};
}

void BodyTable::set_ignored(std::uint32_t slot, std::uint32_t other, bool is_ignored) {
  std::vector<std::uint32_t>& others = ignored_[slot].slots;
  if (other < Ignored::early_slots) {
    std::uint64_t& word = ignored_[slot].early[other / 64];
    const std::uint64_t bit = std::uint64_t{1} << other % 64;
    word = is_ignored ? word | bit : word & ~bit;
  }
  const auto [begin, end] = std::equal_range(others.begin(), others.end(), other);
  if (!is_ignored) {
    others.erase(begin, end);
  } else if (begin == end) {
    others.insert(begin, other);
  }
  labels_[slot].ignores_some = !others.empty();
  update_traits(slot);
}

void BodyTable::set_static_pairs(bool are_paired) {
  if (are_paired == pairs_static_bodies_) return;
  for (std::uint32_t slot = 0; slot < slot_count(); ++slot) {
    if (labels_[slot].is_static) edited.insert(slot);
  }
  pairs_static_bodies_ = are_paired;
}

}  // namespace graze::detail
