// Pairs of leaves that wait to be tested together.

#if defined(GRAZE_LEAF_QUEUE_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_LEAF_QUEUE_HPP
#undef GRAZE_LEAF_QUEUE_HPP
#else
#define GRAZE_LEAF_QUEUE_HPP
#endif

#include <bit>
#include <span>
#include <utility>

#include "tree/lanes/tree_pair.hpp"
#include "tree/overlap/leaf_overlap.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

/// Each stage of the test is one loop over all pairs, so no branch depends on how many triangles
/// of a pair are left. The wait also gives their packets time to arrive from memory.
///
/// Functions that return a `bool` tell whether the sink stopped the walk.
template <Boxes boxes>
class LeafQueue {
 public:
  HWY_INLINE LeafQueue(const TreePair<boxes>& trees, HitSink& sink, WalkCounts* counts)
      : trees_(trees), sink_(sink), counts_(counts) {}

  /// Until this call, each pair is tested as it comes.
  void wait_for_batches() { limit_ = batch_size; }

  /// Some `rows` of a leaf of `side`, and a leaf of the other.
  HWY_INLINE bool add(unsigned side, BoxIndex row_box, unsigned rows, BoxIndex lane_box) {
    prefetch(trees_.packet(side, trees_.child(side, row_box)));
    prefetch(trees_.packet(1 - side, trees_.child(1 - side, lane_box)));
    waiting_[size_++] = {side, rows, row_box, lane_box};
    return size_ == limit_ && test_all();
  }

  HWY_INLINE bool finish() { return size_ > 0 && test_all(); }

 private:
  struct Waiting {
    unsigned side, rows;
    BoxIndex row_box, lane_box;
  };

  HWY_NOINLINE bool test_all() {
    const unsigned size = std::exchange(size_, 0);
    LeafPair pairs[batch_size];
    for (unsigned i = 0; i < size; ++i) {
      const auto [side, rows, row_box, lane_box] = waiting_[i];
      Leaf row_leaf = trees_.leaf(side, row_box);
      row_leaf.lanes &= rows;
      pairs[i].place(side, row_leaf, trees_.frame(side), trees_.leaf(1 - side, lane_box));
      if (HWY_UNLIKELY(counts_ != nullptr)) count_tests(row_leaf.lanes, pairs[i]);
    }

    LaneList rows;
    LeafPair* reaching[batch_size];
    std::size_t reaching_count = 0;
    for (unsigned i = 0; i < size; ++i) {
      rows.add(i, pairs[i].rows());
      reaching[reaching_count] = &pairs[i];
      reaching_count += pairs[i].rows() != 0 ? 1 : 0;
    }
    for (LeafPair* pair : std::span(reaching, reaching_count)) pair->prepare();
    for (const unsigned row : rows) pairs[row / lane_count].test_row(row % lane_count);
    return report({reaching, reaching_count});
  }

  HWY_INLINE bool report(std::span<LeafPair* const> pairs) const {
    LeafHits found[batch_size];
    std::size_t count = 0;
    for (const LeafPair* pair : pairs) {
      const LeafHits hits = pair->hits();
      found[count] = hits;
      count += (hits.crossing | hits.unsure) != 0 ? 1 : 0;
    }
    for (const LeafHits& hits : std::span(found, count)) {
      if (sink_.take(hits)) return true;
    }
    return false;
  }

  void count_tests(unsigned offered_rows, const LeafPair& pair) const {
    counts_->box_tests += std::popcount(offered_rows);
    counts_->triangle_tests += std::popcount(pair.rows()) * std::popcount(pair.lanes());
  }

  const TreePair<boxes>& trees_;
  HitSink& sink_;
  WalkCounts* counts_;
  Waiting waiting_[batch_size];
  unsigned size_ = 0;
  unsigned limit_ = 1;
};

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
