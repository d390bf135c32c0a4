#pragma once

// Each body is listed at one place, with a padding by which it may move from there. Only the pairs
// of those that were listed afresh are sought again.

#include "dynamics/contact/rods.hpp"
#include "scene/broad/body_index.hpp"

namespace graze::detail {

class BroadPhase {
 public:
  /// Its slots are the indices of the bodies.
  const BodyTable& table() const { return table_; }
  Scene::Handle add(const RigidBody& body);
  void remove(Scene::Handle body) { table_.remove(body); }
  /// Takes a body's shape, type and filters.
  void enter(Scene::Handle handle, const RigidBody& body);
  void ignore_pair(Scene::Handle a, Scene::Handle b, bool is_ignored) {
    table_.ignore_pair(a, b, is_ignored);
  }

  /// Takes where a body is `listed`, and its `padding`.
  void list(const RigidBody& body);
  /// Takes its `padding` alone, if that has grown.
  void widen(const RigidBody& body);
  /// Has its pairs sought again, and with `renews` made again.
  void touch(std::uint32_t body, bool renews = false);

  bool has_edits() const { return !table_.edited.members().empty(); }
  bool is_edited(const IndexPair& pair) const {
    return table_.edited.contains(pair.a) || table_.edited.contains(pair.b);
  }
  bool has_renewals() const { return !renewed_.members().empty(); }
  bool is_renewed(const IndexPair& pair) const {
    return renewed_.contains(pair.a) || renewed_.contains(pair.b);
  }
  /// The pairs that are edited and may meet, but for the sorted ones that are `joined`. They are in
  /// order, each with the lower index first.
  std::span<const IndexPair> find_edited_pairs(std::span<const IndexPair> joined);
  void forget_edits();

 private:
  /// What sorting out the pairs of boxes needs of a body.
  struct Listing {
    PlacedRod reach;  // It holds the body with its padding.
    double padding;
    bool is_dynamic, is_sensor;
  };

  void set_reach(const RigidBody& body);

  BodyTable table_;
  BodyIndex index_;
  SlotSet renewed_;
  std::vector<Listing> listings_;
  std::vector<IndexPair> found_;
};

}  // namespace graze::detail
