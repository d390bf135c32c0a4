#include "query/collide/pair_list.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace graze::detail {
namespace {

void prefetch_corners(const IndexedMesh& mesh, std::uint32_t triangle) {
  for (const std::uint32_t corner : mesh.triangles[triangle])
    __builtin_prefetch(&mesh.vertices[corner]);
}

}  // namespace

void ExactJudge::keep_meeting(std::span<const TrianglePair> pairs,
                              std::vector<TrianglePair>& meeting) {
  // The walk has not touched the meshes, so these loads miss the cache. Here they overlap.
  for (const TrianglePair pair : pairs) {
    prefetch_corners(a_.mesh, pair.a);
    prefetch_corners(b_.mesh, pair.b);
  }
  for (const TrianglePair pair : pairs) {
    if (meet(pair)) meeting.push_back(pair);
  }
}

void PairList::settle() {
  pairs_.reserve(crossing_count_ + unsure_count_);
  judge_.keep_meeting(std::span(unsure_).first(std::exchange(unsure_count_, 0)), pairs_);
}

void PairList::keep_crossing() {
  const std::size_t start = pairs_.size();
  pairs_.resize(start + crossing_count_);
  std::ranges::transform(
      std::span(crossing_).first(std::exchange(crossing_count_, 0)), pairs_.data() + start,
      [](std::uint64_t key) {
        return TrianglePair{static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key)};
      });
}

bool PairList::take(const LeafHits& hits) {
  if (crossing_count_ + std::numeric_limits<PairBits>::digits > crossing_.size()) keep_crossing();
  // Four at a time, whether there are so many or not, so that the loop mostly ends as predicted.
  const LeafHits found = hits;  // The stores below cannot change a copy.
  PairBits crossing = found.crossing;
  std::uint64_t* keys = crossing_.data() + crossing_count_;
  crossing_count_ += std::popcount(crossing);
  do {
    for (int i = 0; i < 4; ++i, crossing &= crossing - 1)
      *keys++ = pair_key(first_pair(found, crossing));
  } while (crossing != 0);
  for (PairBits bits = hits.unsure; bits != 0; bits &= bits - 1) {
    unsure_[unsure_count_] = first_pair(hits, bits);
    judge_.expect(unsure_[unsure_count_++]);
    if (unsure_count_ == unsure_.size()) settle();
  }
  return false;
}

std::vector<TrianglePair> PairList::sorted() && {
  settle();
  const bool is_short = pairs_.size() + crossing_count_ <= crossing_.size();
  if (is_short) {
    for (const TrianglePair pair : pairs_) crossing_[crossing_count_++] = pair_key(pair);
    pairs_.clear();
    if (crossing_count_ > 1) sort_by_network(std::span(crossing_).first(crossing_count_));
  }
  keep_crossing();
  if (!is_short) sort_pairs(pairs_);
  return std::move(pairs_);
}

}  // namespace graze::detail
