#pragma once

#include <cstdint>
#include <vector>

#include "broadphase/body_index.hpp"

namespace graze::detail {

/// The pairs whose bounds overlap, in the order of results. Those between bodies that have not
/// been edited are kept from one query to the next.
class PairCache {
 public:
  /// Notes the table's edited slots, for `update`.
  void note_edits(const BodyTable& table);
  void update(const BodyTable& table, const BodyIndex& index);

  const std::vector<IndexPair>& pairs() const { return pairs_; }
  /// Puts any pairs of slots in the order of results, within each pair too.
  void sort(std::vector<IndexPair>& pairs) const;

 private:
  void rank_bodies(const BodyTable& table);

  SlotSet stale_;
  std::vector<IndexPair> pairs_;
  std::vector<IndexPair> fresh_, merged_;  // Kept only for their memory.

  std::vector<std::uint32_t> order_;   // The live slots, in the order of results.
  std::vector<std::uint32_t> ranks_;   // By slot: the index in `order_`.
  std::vector<std::uint64_t> stamps_;  // By slot: the body that was ranked.
};

}  // namespace graze::detail
