#pragma once

// A world's pairs, in the order of their bodies. They are large and many last only a few steps, so
// each stays where it was made while the list changes around it.

#include "base/sort_pairs.hpp"
#include "dynamics/contact/body_pair.hpp"

namespace graze::detail {

struct ListedPair {
  ListedPair(const IndexPair& key, BodyPair&& made)
      : bodies(key), is_sensor(made.is_sensor), pair(std::move(made)) {}

  IndexPair bodies;  // The lower index first.
  bool is_sensor;    // As in the pair, which need not be fetched for it.
  Boxed<BodyPair> pair;
};

using ListedPairs = std::vector<ListedPair>;

/// Takes from `make(bodies)` those of the sorted `wanted` that the list lacks. Any other pair stays
/// if `stays(listed)`.
template <class Make, class Stays>
void merge_pairs(ListedPairs& list, std::span<const IndexPair> wanted, const Make& make,
                 const Stays& stays) {
  ListedPairs merged;
  merged.reserve(list.size() + wanted.size());
  auto old = list.begin();
  const auto pass_until = [&](std::uint64_t key) {
    for (; old != list.end() && pair_key(old->bodies) < key; ++old) {
      if (stays(*old)) merged.push_back(std::move(*old));
    }
  };
  for (const IndexPair& bodies : wanted) {
    pass_until(pair_key(bodies));
    if (old != list.end() && pair_key(old->bodies) == pair_key(bodies)) {
      merged.push_back(std::move(*old++));
    } else {
      merged.push_back(make(bodies));
    }
  }
  pass_until(~std::uint64_t{0});
  list = std::move(merged);
}

}  // namespace graze::detail
