#include "scene/broad/pair_cache.hpp"

#include <algorithm>

#include "base/sort_pairs.hpp"

namespace graze::detail {

void PairCache::update(const BodyTable& table, const BodyIndex& index) {
  if (stale_.members().empty()) return;
  const bool renews_all = index.is_most(table, stale_.members().size());
  if (renews_all) {
    pairs_.clear();
  } else {
    drop_stale_pairs();
  }
  if (roster_version_ != table.roster_version()) rank_bodies(table);

  fresh_.clear();
  if (renews_all) {
    index.find_pairs(table, 0, fresh_);
  } else {
    index.find_pairs_of(table, stale_, fresh_);
  }
  to_sorted_ranks(fresh_);
  merge_fresh_pairs();
  stale_.clear();
}

void PairCache::list(std::vector<Scene::Pair>& pairs) const {
  pairs.resize(pairs_.size());
  const Scene::Member* members = members_.data();
  Scene::Pair* named = pairs.data();
  for (const IndexPair pair : pairs_) {
    named->a = members[pair.a];
    named->b = members[pair.b];
    ++named;
  }
}

std::vector<IndexPair> PairCache::slot_pairs() const {
  std::vector<IndexPair> pairs = pairs_;
  to_slots(pairs);
  return pairs;
}

void PairCache::sort(std::vector<IndexPair>& pairs) const {
  to_sorted_ranks(pairs);
  to_slots(pairs);
}

void PairCache::drop_stale_pairs() {
  std::vector<std::uint8_t> is_kept(members_.size(), 1);
  for (const std::uint32_t slot : stale_.members()) {
    if (slot < ranks_.size() && ranks_[slot] != no_index) is_kept[ranks_[slot]] = 0;
  }
  std::size_t count = 0;
  for (const IndexPair pair : pairs_) {
    pairs_[count] = pair;
    count += is_kept[pair.a] & is_kept[pair.b];
  }
  pairs_.resize(count);
}

/// Bodies that stay keep their order, and so do their pairs.
void PairCache::rank_bodies(const BodyTable& table) {
  to_slots(pairs_);
  ranks_.resize(table.slot_count(), no_index);
  std::erase_if(members_, [&](const Scene::Member& member) {
    if (table.contains(member.handle)) return false;
    ranks_[member.handle.index()] = no_index;
    return true;
  });
  const auto kept = static_cast<std::ptrdiff_t>(members_.size());
  for (const std::uint32_t slot : stale_.members()) {
    if (ranks_[slot] == no_index && table.is_live(slot)) members_.push_back(table.member(slot));
  }
  const auto is_before = [&](const Scene::Member& a, const Scene::Member& b) {
    return table.label(a.handle.index()).key() < table.label(b.handle.index()).key();
  };
  std::sort(members_.begin() + kept, members_.end(), is_before);
  std::inplace_merge(members_.begin(), members_.begin() + kept, members_.end(), is_before);

  for (std::uint32_t rank = 0; rank < members_.size(); ++rank)
    ranks_[members_[rank].handle.index()] = rank;
  for (IndexPair& pair : pairs_) pair = {ranks_[pair.a], ranks_[pair.b]};
  roster_version_ = table.roster_version();
}

/// In place from the back, and with no branch on the order, which would be a coin toss.
void PairCache::merge_fresh_pairs() {
  if (pairs_.empty()) return pairs_.swap(fresh_);
  std::size_t old_left = pairs_.size(), fresh_left = fresh_.size();
  pairs_.resize(old_left + fresh_left);
  while (old_left > 0 && fresh_left > 0) {
    const std::uint64_t old_key = pair_key(pairs_[old_left - 1]);
    const std::uint64_t key = std::max(old_key, pair_key(fresh_[fresh_left - 1]));
    pairs_[old_left + fresh_left - 1] = {static_cast<std::uint32_t>(key >> 32),
                                         static_cast<std::uint32_t>(key)};
    old_left -= static_cast<std::size_t>(key == old_key);
    fresh_left -= static_cast<std::size_t>(key != old_key);
  }
  std::copy_n(fresh_.begin(), fresh_left, pairs_.begin());
}

void PairCache::to_sorted_ranks(std::vector<IndexPair>& pairs) const {
  for (IndexPair& pair : pairs) {
    const std::uint32_t a = ranks_[pair.a], b = ranks_[pair.b];
    const std::uint32_t first = a < b ? a : b;
    pair = {first, a ^ b ^ first};
  }
  sort_pairs(pairs);
}

void PairCache::to_slots(std::vector<IndexPair>& pairs) const {
  for (IndexPair& pair : pairs)
    pair = {members_[pair.a].handle.index(), members_[pair.b].handle.index()};
}

}  // namespace graze::detail
