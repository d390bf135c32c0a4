#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "broadphase/body.hpp"
#include "graze/scene.hpp"

namespace graze::detail {

/// A set of slots that lists its members.
class SlotSet {
 public:
  bool contains(std::uint32_t slot) const { return is_member_[slot] != 0; }
  const std::vector<std::uint32_t>& members() const { return members_; }

  void make_room(std::size_t slots) {
    if (slots > is_member_.size()) is_member_.resize(slots);
  }
  void insert(std::uint32_t slot) {
    if (contains(slot)) return;
    members_.push_back(slot);
    is_member_[slot] = 1;
  }
  void clear() {
    for (const std::uint32_t slot : members_) is_member_[slot] = 0;
    members_.clear();
  }

 private:
  std::vector<std::uint8_t> is_member_;
  std::vector<std::uint32_t> members_;
};

/// All that the user has told a scene. A body lives in a slot: one index into several arrays,
/// which are split by what reads them.
class BodyTable {
 public:
  using Handle = Scene::Handle;

  struct Label {
    std::uint64_t stamp = 0;  // 0 in a free slot. Later bodies have greater stamps.
    std::uint64_t id = 0;
    std::uint32_t group = 0, mask = 0;
    bool is_static = false;
    bool ignores_some = false;

    /// The order of results.
    auto key() const { return std::tie(id, stamp); }
    bool accepts(const Label& other) const {
      return ((group & other.mask) != 0) & ((other.group & mask) != 0);
    }
  };

  std::size_t size() const { return labels_.size() - free_slots_.size(); }
  std::uint32_t slot_count() const { return static_cast<std::uint32_t>(labels_.size()); }
  bool is_live(std::uint32_t slot) const { return labels_[slot].stamp != 0; }
  bool contains(Handle body) const {
    return body.index_ < labels_.size() && labels_[body.index_].stamp == body.stamp_ &&
           body.stamp_ != 0;
  }
  /// Throws `Error` for a stale handle.
  std::uint32_t slot_of(Handle body) const;

  const Label& label(std::uint32_t slot) const { return labels_[slot]; }
  const Shape& shape(std::uint32_t slot) const { return *solids_[slot].shape; }
  std::span<const Bounds> boxes() const { return boxes_; }
  BodyView view(std::uint32_t slot) const {
    const Solid& solid = solids_[slot];
    return {*solid.shape, &solid.placement, solid.padding, &boxes_[slot]};
  }
  Scene::Member member(std::uint32_t slot) const {
    Scene::Member result{{}, labels_[slot].id};
    result.handle.index_ = slot;
    result.handle.stamp_ = labels_[slot].stamp;
    return result;
  }
  std::vector<Scene::Member> members(std::span<const std::uint32_t> slots) const;
  /// Into the order of results.
  void sort(std::span<std::uint32_t> slots) const;

  bool pairs_static_bodies() const { return pairs_static_bodies_; }
  bool is_ignored(std::uint32_t a, std::uint32_t b) const;
  /// By every filter but the callback.
  bool is_pair(std::uint32_t a, std::uint32_t b) const {
    const Label& first = labels_[a];
    const Label& second = labels_[b];
    return a != b && first.accepts(second) &&
           (pairs_static_bodies_ || !(first.is_static && second.is_static)) &&
           !(first.ignores_some && second.ignores_some && is_ignored(a, b));
  }

  Handle add(const Shape& shape, const Pose& pose, const SceneBodyOptions& options);
  void remove(Handle body);
  void move(Handle body, const Pose& pose);
  void move_all(std::span<const Handle> bodies, std::span<const Pose> poses,
                std::span<const double> paddings);
  void set_shape(Handle body, const Shape& shape);
  void set_padding(Handle body, double padding);
  void set_static(Handle body, bool is_static);
  void set_groups(Handle body, std::uint32_t group, std::uint32_t mask);
  void ignore_pair(Handle a, Handle b, bool is_ignored);
  void set_static_pairs(bool are_paired);

  Scene::PairFilter pair_filter;

  /// The slots whose bounds or pairs may have changed. Whoever acts on that clears it.
  mutable SlotSet edited;

 private:
  struct Solid {
    std::optional<Shape> shape;
    double padding = 0;
    Placement placement{};
  };

  void set_bounds(std::uint32_t slot, const Bounds& bounds) {
    edited.insert(slot);
    boxes_[slot] = bounds;
  }
  void set_ignored(std::uint32_t slot, std::uint32_t other, bool is_ignored);

  std::vector<Label> labels_;
  std::vector<Solid> solids_;
  std::vector<Bounds> boxes_;
  std::vector<std::vector<std::uint32_t>> ignored_;  // Sorted. Only as long as it needs to be.
  std::vector<std::uint32_t> free_slots_;
  bool pairs_static_bodies_ = false;
};

}  // namespace graze::detail
