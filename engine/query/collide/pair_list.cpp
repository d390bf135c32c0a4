#include "query/collide/pair_list.hpp"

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
  pairs_.insert(pairs_.end(), crossing_.data(),
                crossing_.data() + std::exchange(crossing_count_, 0));
}

bool PairList::take(const LeafHits& hits) {
  if (crossing_count_ + std::numeric_limits<PairBits>::digits > crossing_.size()) keep_crossing();
  // Four at a time, whether there are so many or not, so that the loop mostly ends as predicted.
  PairBits crossing = hits.crossing;
  do {
    for (int i = 0; i < 4; ++i, crossing &= crossing - 1) {
      crossing_[crossing_count_] = first_pair(hits, crossing);
      crossing_count_ += crossing != 0 ? 1 : 0;
    }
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
  keep_crossing();
  sort_pairs(pairs_);
  return std::move(pairs_);
}

}  // namespace graze::detail
