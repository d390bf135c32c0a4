// The pairs of boxes that a walk of two trees has yet to open, where their order does not matter.

#if defined(GRAZE_PAIR_STACK_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_PAIR_STACK_HPP
#undef GRAZE_PAIR_STACK_HPP
#else
#define GRAZE_PAIR_STACK_HPP
#endif

#include <algorithm>
#include <bit>

#include "hierarchy/lane_list.hpp"
#include "hierarchy/tree_pair.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

class PairStack {
 public:
  // Past this size the pairs are opened one at a time, which adds at most 7 for each level.
  static constexpr int batching_limit = 1024;

  HWY_INLINE PairStack() { boxes_[0][0] = boxes_[1][0] = 0; }

  int size() const { return size_; }

  HWY_INLINE std::array<BoxIndex, 2> pop() {
    --size_;
    return {boxes_[0][size_], boxes_[1][size_]};
  }

  /// Pairs `other` with some boxes of a node, without a branch on how many.
  HWY_INLINE void push(unsigned side, std::uint32_t node, unsigned lanes, BoxIndex other) {
    const hn::CappedTag<std::uint32_t, lane_count> tag;
    const hn::Rebind<std::uint8_t, decltype(tag)> byte_tag;
    const int size = size_;
    for (int i = 0; i < lane_count; i += part_size) {
      const auto packed = hn::PromoteTo(tag, hn::LoadU(byte_tag, packed_lanes[lanes].data() + i));
      hn::StoreU(packed + hn::Set(tag, node * lane_count), tag, boxes_[side] + size + i);
      hn::StoreU(hn::Set(tag, other), tag, boxes_[1 - side] + size + i);
    }
    size_ = size + std::popcount(lanes);
  }

 private:
  BoxIndex boxes_[2][batching_limit + lane_count * (batch_size + 2 * max_tree_depth + 1)];
  int size_ = 1;
};

/// The pairs of a batch do not wait for each other, so their loads and arithmetic overlap, and no
/// branch depends on the outcome of a box test.
struct Batch {
  template <Boxes boxes>
  HWY_INLINE Batch(PairStack& stack, const TreePair<boxes>& trees, float leaf_weight) {
    int node_total = 0;
    int leaf_total = 0;
    for (int n = stack.size() > PairStack::batching_limit ? 1 : std::min(stack.size(), batch_size);
         n > 0; --n) {
      const Step step = trees.plan(stack.pop(), leaf_weight);
      nodes[node_total] = leaves[leaf_total] = step;
      const auto is_leaf = static_cast<int>(step.child.is_leaf());
      node_total += is_leaf ^ 1;
      leaf_total += is_leaf;
    }
    node_count = node_total;
    leaf_count = leaf_total;
  }

  Step nodes[batch_size];
  Step leaves[batch_size];
  int node_count, leaf_count;
};

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
