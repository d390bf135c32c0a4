#include "query/collide/pair_list.hpp"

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
  judge_.keep_meeting(std::span(unsure_).first(std::exchange(unsure_count_, 0)), pairs_);
}

bool PairList::take(const LeafHits& hits) {
  // A small answer would otherwise spend its time growing the vector.
  constexpr std::size_t first_capacity = 512;
  if (pairs_.capacity() == 0) pairs_.reserve(first_capacity);
  for (PairBits bits = hits.crossing; bits != 0; bits &= bits - 1)
    pairs_.push_back(first_pair(hits, bits));
  for (PairBits bits = hits.unsure; bits != 0; bits &= bits - 1) {
    unsure_[unsure_count_++] = first_pair(hits, bits);
    if (unsure_count_ == unsure_.size()) settle();
  }
  return false;
}

std::vector<TrianglePair> PairList::sorted() && {
  settle();
  sort_pairs(pairs_);
  if (pairs_.capacity() > 2 * pairs_.size()) pairs_.shrink_to_fit();
  return std::move(pairs_);
}

}  // namespace graze::detail
