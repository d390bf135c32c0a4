#include "broadphase/pair_cache.hpp"

#include <algorithm>
#include <iterator>

namespace graze::detail {

void PairCache::note_edits(const BodyTable& table) {
  stale_.make_room(table.slot_count());
  for (const std::uint32_t slot : table.edited.members()) stale_.insert(slot);
}

void PairCache::update(const BodyTable& table, const BodyIndex& index) {
  if (stale_.members().empty()) return;
  rank_bodies(table);
  if (index.is_most(table, stale_.members().size())) {
    pairs_.clear();
    index.find_pairs(table, 0, pairs_);
    sort(pairs_);
  } else {
    fresh_.clear();
    index.find_pairs_of(table, stale_, fresh_);
    sort(fresh_);
    std::erase_if(
        pairs_, [&](IndexPair pair) { return stale_.contains(pair.a) || stale_.contains(pair.b); });
    merged_.resize(pairs_.size() + fresh_.size());
    std::ranges::merge(pairs_, fresh_, merged_.begin(), [&](IndexPair x, IndexPair y) {
      return std::tie(ranks_[x.a], ranks_[x.b]) < std::tie(ranks_[y.a], ranks_[y.b]);
    });
    pairs_.swap(merged_);
  }
  stale_.clear();
}

void PairCache::sort(std::vector<IndexPair>& pairs) const {
  for (IndexPair& pair : pairs) {
    const std::uint32_t a = ranks_[pair.a], b = ranks_[pair.b];
    pair = {std::min(a, b), std::max(a, b)};
  }
  std::ranges::sort(
      pairs, [](IndexPair x, IndexPair y) { return std::tie(x.a, x.b) < std::tie(y.a, y.b); });
  for (IndexPair& pair : pairs) pair = {order_[pair.a], order_[pair.b]};
}

void PairCache::rank_bodies(const BodyTable& table) {
  stamps_.resize(table.slot_count());
  const auto is_replaced = [&](std::uint32_t slot) {
    return stamps_[slot] != table.label(slot).stamp;
  };
  if (std::ranges::none_of(stale_.members(), is_replaced)) return;

  std::erase_if(order_, is_replaced);
  const auto kept = static_cast<std::ptrdiff_t>(order_.size());
  for (const std::uint32_t slot : stale_.members()) {
    if (is_replaced(slot) && table.is_live(slot)) order_.push_back(slot);
    stamps_[slot] = table.label(slot).stamp;
  }
  const auto is_before = [&](std::uint32_t a, std::uint32_t b) {
    return table.label(a).key() < table.label(b).key();
  };
  std::sort(order_.begin() + kept, order_.end(), is_before);
  std::inplace_merge(order_.begin(), order_.begin() + kept, order_.end(), is_before);
  ranks_.resize(table.slot_count());
  for (std::uint32_t rank = 0; rank < order_.size(); ++rank) ranks_[order_[rank]] = rank;
}

}  // namespace graze::detail
