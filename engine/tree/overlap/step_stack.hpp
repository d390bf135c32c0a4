// The steps that a walk of two trees has yet to take, where their order does not matter.

#if defined(GRAZE_STEP_STACK_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_STEP_STACK_HPP
#undef GRAZE_STEP_STACK_HPP
#else
#define GRAZE_STEP_STACK_HPP
#endif

#include <algorithm>
#include <bit>
#include <type_traits>

#include "tree/lanes/lane_list.hpp"
#include "tree/lanes/tree_pair.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

using IndexTag = hn::RebindToUnsigned<LaneTag>;

/// The next step for each box of an opened node, paired with the kept box. As in `TreePair::plan`,
/// the larger of the two is to be opened.
class ChildSteps {
 public:
  template <Boxes boxes>
  GRAZE_INLINE ChildSteps(const TreePair<boxes>& trees, const Step& step, const MovedBox& kept,
                          float leaf_weight) {
    const float weight[2] = {1, leaf_weight};
    const unsigned keeps_a_leaf = trees.child(1 - step.side, step.kept).is_leaf() ? 1 : 0;
    trees.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      const LaneMask leaves = has_top_bit(reinterpret_cast<const std::int32_t*>(node.child));
      const Lanes sizes = bulk_of<std::decay_t<decltype(node)>>(load(node.half));
      const LaneMask larger =
          select(leaves, leaf_weight * sizes, sizes) > kept.bulk * weight[keeps_a_leaf];
      larger_ = bits(larger);
      leaf_steps_ = (larger_ & bits(leaves)) | (~larger_ & (0U - keeps_a_leaf));
      arrange(step, larger);
    });
  }

  /// Those of `lanes` whose step opens a leaf.
  unsigned leaf_steps(unsigned lanes) const { return lanes & leaf_steps_; }

  /// The step of one lane. `parent` is the one that opened the node.
  template <Boxes boxes>
  GRAZE_INLINE Step step(const TreePair<boxes>& trees, const Step& parent, int lane) const {
    const BoxIndex box = parent.child.node() * lane_count + lane;
    const unsigned turn = ~larger_ >> lane & 1;
    const unsigned side = parent.side ^ turn;
    const BoxIndex swap = (box ^ parent.kept) & (0U - turn);
    return {side, trees.child(side, box ^ swap), box ^ swap, parent.kept ^ swap};
  }

  /// Packs the steps of `lanes` to the front of both arrays, without a branch on how many. It
  /// writes up to `lane_count` entries.
  GRAZE_INLINE void pack(unsigned lanes, BoxIndex* opened, BoxIndex* kept_and_side) const {
    const IndexTag tag;
    const hn::Rebind<std::uint8_t, IndexTag> byte_tag;
    int count = 0;
    for (int i = 0; i < part_count; ++i, lanes >>= part_size) {
      const unsigned part = part_count == 1 ? lanes : lanes & ((1U << part_size) - 1);
      const auto order = hn::IndicesFromVec(
          tag, hn::PromoteTo(tag, hn::LoadU(byte_tag, packed_lanes[part].data())));
      hn::StoreU(hn::TableLookupLanes(opened_[i], order), tag, opened + count);
      hn::StoreU(hn::TableLookupLanes(kept_and_side_[i], order), tag, kept_and_side + count);
      count += std::popcount(part);
    }
  }

 private:
  GRAZE_INLINE void arrange(const Step& step, const LaneMask& larger) {
    const IndexTag tag;
    const auto kept = hn::Set(tag, step.kept);
    for (int i = 0; i < part_count; ++i) {
      const auto is_larger = hn::RebindMask(tag, larger.part[i]);
      const auto box = hn::Iota(tag, i * part_size) + hn::Set(tag, step.child.node() * lane_count);
      opened_[i] = hn::IfThenElse(is_larger, box, kept);
      // Where the kept box is to be opened, the added 1 flips the side.
      kept_and_side_[i] =
          hn::Xor(hn::Set(tag, step.side),
                  hn::IfThenElse(is_larger, kept + kept, box + box + hn::Set(tag, 1)));
    }
  }

  hn::Vec<IndexTag> opened_[part_count];
  hn::Vec<IndexTag> kept_and_side_[part_count];  // As 2 * kept + side.
  unsigned larger_;  // These boxes are opened next. For the rest it is the kept box.
  unsigned leaf_steps_;
};

template <int capacity>
class StepStack {
 public:
  int size() const { return size_; }

  template <Boxes boxes>
  GRAZE_INLINE Step pop(const TreePair<boxes>& trees) {
    --size_;
    const unsigned side = kept_and_side_[size_] % 2;
    return {side, trees.child(side, opened_[size_]), opened_[size_], kept_and_side_[size_] / 2};
  }

  GRAZE_INLINE void push(const Step& step) {
    opened_[size_] = step.opened;
    kept_and_side_[size_++] = 2 * step.kept + step.side;
  }

  GRAZE_INLINE void push(const ChildSteps& children, unsigned lanes) {
    const int size = size_;
    children.pack(lanes, opened_ + size, kept_and_side_ + size);
    size_ = size + std::popcount(lanes);
  }

 private:
  // A push writes whole vectors, past the last step.
  BoxIndex opened_[capacity + lane_count];
  BoxIndex kept_and_side_[capacity + lane_count];
  int size_ = 0;
};

/// Steps that are taken one at a time add fewer than `lane_count` for each level of either tree.
inline constexpr int most_steps_of_a_dive = lane_count * 2 * max_tree_depth;

/// The steps that one batch can give rise to.
inline constexpr int most_steps_of_a_batch = lane_count * batch_size;

/// Past this size of its stack, a walk takes one step at a time.
inline constexpr int batching_limit = most_steps_of_a_dive;

/// Holds only steps that open a node.
using NodeSteps = StepStack<batching_limit + most_steps_of_a_batch + most_steps_of_a_dive>;

/// The steps of a batch do not wait for each other, so their loads and arithmetic overlap, and no
/// branch depends on the outcome of a box test.
struct Batch {
  template <Boxes boxes>
  GRAZE_INLINE Batch(NodeSteps& stack, const TreePair<boxes>& trees)
      : size(stack.size() > batching_limit ? 1 : std::min(stack.size(), batch_size)) {
    for (int i = 0; i < size; ++i) {
      const Step step = stack.pop(trees);
      trees.prefetch_node(step.side, step.child.node());
      trees.move(1 - step.side, step.kept, kept[i]);
      steps[i] = step;
    }
  }

  const int size;
  Step steps[batch_size];
  MovedBox kept[batch_size];
};

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
