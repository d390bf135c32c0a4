#include "query/pair_list.hpp"

#include <utility>

namespace graze::detail {

bool PairList::take(const LeafHits& hits) {
  // A small answer would otherwise spend its time growing the vector.
  constexpr std::size_t first_capacity = 512;
  if (pairs_.capacity() == 0) pairs_.reserve(first_capacity);
  for (PairBits bits = hits.crossing; bits != 0; bits &= bits - 1)
    pairs_.push_back(first_pair(hits, bits));
  for (PairBits bits = hits.unsure; bits != 0; bits &= bits - 1) {
    if (const TrianglePair pair = first_pair(hits, bits); judge_.meet(pair)) pairs_.push_back(pair);
  }
  return false;
}

std::vector<TrianglePair> PairList::sorted() && {
  sort_pairs(pairs_);
  if (pairs_.capacity() > 2 * pairs_.size()) pairs_.shrink_to_fit();
  return std::move(pairs_);
}

}  // namespace graze::detail
