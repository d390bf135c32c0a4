#pragma once

#include <cstdint>
#include <vector>

#include "scene/broad/body_index.hpp"

namespace graze::detail {

/// The pairs whose bounds overlap, in the order of results. Those between bodies that have not
/// been edited are kept from one query to the next.
///
/// It names a body by its rank, which is its position in that order, so pairs sort as numbers.
class PairCache {
 public:
  /// Keeps the slots for `update`, and leaves `edited` empty.
  void take_edits(SlotSet& edited) { stale_.take(edited); }
  void update(const BodyTable& table, const BodyIndex& index);

  void list(std::vector<Scene::Pair>& pairs) const;
  std::vector<IndexPair> slot_pairs() const;
  /// Puts any pairs of slots in the order of results, within each pair too.
  void sort(std::vector<IndexPair>& pairs) const;

 private:
  void drop_stale_pairs();
  void rank_bodies(const BodyTable& table);
  void merge_fresh_pairs();
  void to_sorted_ranks(std::vector<IndexPair>& pairs) const;
  void to_slots(std::vector<IndexPair>& pairs) const;

  SlotSet stale_;
  std::vector<IndexPair> pairs_, fresh_;  // Of ranks.

  std::vector<Scene::Member> members_;  // By rank.
  std::vector<std::uint32_t> ranks_;    // By slot, or `no_index`.
  std::uint64_t roster_version_ = 0;
};

}  // namespace graze::detail
