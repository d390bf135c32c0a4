#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "graze/scene.hpp"
#include "scene/body.hpp"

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
  /// Moves all members of `other` here.
  void take(SlotSet& other) {
    make_room(other.is_member_.size());
    if (members_.empty()) return std::swap(*this, other);
    for (const std::uint32_t slot : other.members_) insert(slot);
    other.clear();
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

  /// What the searches need of a label, in little enough memory to stay in the cache.
  struct Traits {
    bool is_live : 1;
    bool is_static : 1;
    bool is_unbounded : 1;
    bool is_choosy : 1;  // If neither of two bodies is, groups and ignored pairs let them pass.
  };

  std::size_t size() const { return labels_.size() - free_slots_.size(); }
  std::uint32_t slot_count() const { return static_cast<std::uint32_t>(labels_.size()); }
  bool is_live(std::uint32_t slot) const { return traits_[slot].is_live; }
  Traits traits(std::uint32_t slot) const { return traits_[slot]; }
  /// Grows with each body that is added or removed.
  std::uint64_t roster_version() const { return roster_version_; }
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
  bool is_ignored(std::uint32_t a, std::uint32_t b) const {
    const auto [early, late] = std::pair(std::min(a, b), std::max(a, b));
    if (early >= Ignored::early_slots) return is_listed_as_ignored(a, b);
    return (ignored_word(late, early / 64) >> early % 64 & 1) != 0;
  }
  /// A bit for each of the 64 slots from `64 * word` on that a body ignores. The word is below 4.
  std::uint64_t ignored_word(std::uint32_t slot, std::size_t word) const {
    return slot < ignored_.size() ? ignored_[slot].early[word] : 0;
  }
  /// By groups and ignored pairs alone.
  bool accept_each_other(std::uint32_t a, std::uint32_t b) const {
    if (!(traits_[a].is_choosy | traits_[b].is_choosy)) return true;
    const bool is_kept = !is_ignored(a, b);
    return labels_[a].accepts(labels_[b]) & is_kept;
  }
  /// By every filter but the callback.
  bool is_pair(std::uint32_t a, std::uint32_t b) const {
    return a != b && (pairs_static_bodies_ || !(traits_[a].is_static && traits_[b].is_static)) &&
           accept_each_other(a, b);
  }

  Handle add(const Shape& shape, const Pose& pose, const SceneBodyOptions& options);
  void remove(Handle body);
  void move(Handle body, const Pose& pose);
  void move_all(std::span<const Handle> bodies, std::span<const Pose> poses,
                std::span<const double> paddings);
  /// As `move` and `set_padding`, with nothing checked.
  void place(std::uint32_t slot, const Placement& placement, double padding) {
    Solid& solid = solids_[slot];
    set_bounds(slot, *solid.shape, placement, padding);
    solid.placement = placement;
    solid.padding = padding;
  }
  /// Gives a bounded body these bounds, for one who seeks only the pairs of bounds.
  void set_box(std::uint32_t slot, const Bounds& box) {
    edited.insert(slot);
    boxes_[slot] = box;
  }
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

  /// The partners that a body ignores.
  struct Ignored {
    // The shapes of a robot mostly overlap those that they ignore, and come first in their scene.
    static constexpr std::uint32_t early_slots = 256;

    std::vector<std::uint32_t> slots;  // Sorted.
    std::array<std::uint64_t, early_slots / 64> early{};
  };

  bool is_listed_as_ignored(std::uint32_t a, std::uint32_t b) const;
  void set_bounds(std::uint32_t slot, ShapeRef shape, const Placement& placement, double padding) {
    edited.insert(slot);
    find_bounds(shape, placement, padding, boxes_[slot]);
  }
  void update_traits(std::uint32_t slot);
  void set_ignored(std::uint32_t slot, std::uint32_t other, bool is_ignored);

  std::vector<Label> labels_;
  std::vector<Traits> traits_;
  std::vector<Solid> solids_;
  std::vector<Bounds> boxes_;
  std::vector<Ignored> ignored_;  // Only as long as it needs to be.
  std::vector<double> skews_;     // Of the poses that `move_all` has checked.
  std::vector<std::uint32_t> free_slots_;
  std::uint64_t roster_version_ = 0;
  bool pairs_static_bodies_ = false;
};

}  // namespace graze::detail
