// Floats only choose which pairs go to the exact test, so their rounding never shows in an answer.
#define GRAZE_FUSED_LANES

#include "hierarchy/overlap_walk.hpp"

#include <algorithm>
#include <bit>

#include "hierarchy/highway_setup.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hierarchy/overlap_walk.cpp"
#include <hwy/foreach_target.h>

#include "hierarchy/leaf_overlap.hpp"
#include "hierarchy/separating_axes.hpp"
#include "hierarchy/tree_pair.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

/// For each set of lanes, their numbers packed to the front.
constexpr auto packed_lanes = [] {
  std::array<std::array<std::uint8_t, lane_count>, all_lanes + 1> table{};
  for (unsigned lanes = 0; lanes <= all_lanes; ++lanes) {
    int count = 0;
    for (std::uint8_t lane = 0; lane < lane_count; ++lane) {
      if ((lanes >> lane & 1) != 0) table[lanes][count++] = lane;
    }
  }
  return table;
}();

constexpr int batch_size = 32;

/// The pairs of boxes that are known to overlap and wait to be opened.
class PairStack {
 public:
  // Past this size the pairs are opened one at a time, which adds at most 7 for each level.
  static constexpr int batching_limit = 1024;

  PairStack() { boxes_[0][0] = boxes_[1][0] = 0; }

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

template <Boxes boxes, bool counted>
class OverlapWalk {
 public:
  explicit OverlapWalk(const OverlapQuery& query)
      : trees_(query.trees, query.frames), sink_(query.sink), counts_(query.counts) {}

  bool run(WalkOrder order) {
    return order == WalkOrder::batched ? in_batches() : likeliest_first();
  }

 private:
  /// Depth first, into the child whose centre is nearest.
  bool likeliest_first() {
    PairStack stack;
    while (stack.size() > 0) {
      Step step = plan(stack.pop());
      while (!step.child.is_leaf()) {
        MovedBox kept;
        trees_.move(1 - step.side, step.kept, kept);
        Lanes offsets;
        const unsigned lanes = overlapping_children<true>(step, kept, offsets);
        if (lanes == 0) break;
        const int best = least_lane(offsets);
        stack.push(step.side, step.child.node(), lanes & ~(1U << best), step.kept);
        step = plan(step.with_child(best));
      }
      if (step.child.is_leaf() && open_leaf(step)) return true;
    }
    return false;
  }

  /// The pairs of a batch do not wait for each other, so their loads and arithmetic overlap, and
  /// no branch depends on the outcome of a box test.
  bool in_batches() {
    PairStack stack;
    while (stack.size() > 0) {
      Step node_steps[batch_size];
      Step leaf_steps[batch_size];
      int node_count = 0;
      int leaf_count = 0;
      for (int n = stack.size() > PairStack::batching_limit ? 1
                                                            : std::min(stack.size(), batch_size);
           n > 0; --n) {
        const Step step = plan(stack.pop());
        node_steps[node_count] = leaf_steps[leaf_count] = step;
        const auto is_leaf = static_cast<int>(step.child.is_leaf());
        node_count += is_leaf ^ 1;
        leaf_count += is_leaf;
      }
      for (int i = 0; i < leaf_count; ++i) {
        const Step& step = leaf_steps[i];
        prefetch(trees_.packet(step.side, step.child));
        const Child other = trees_.child(1 - step.side, step.kept);
        if (other.is_leaf()) prefetch(trees_.packet(1 - step.side, other));
      }
      MovedBox kept[batch_size];
      for (int i = 0; i < node_count; ++i) {
        const Step& step = node_steps[i];
        trees_.with_node(step.side, step.child.node(),
                         [](const auto& node) GRAZE_LAMBDA { prefetch(node); });
        trees_.move(1 - step.side, step.kept, kept[i]);
      }
      for (int i = 0; i < node_count; ++i) {
        const Step& step = node_steps[i];
        Lanes offsets;
        stack.push(step.side, step.child.node(),
                   overlapping_children<false>(step, kept[i], offsets), step.kept);
      }
      for (int i = 0; i < leaf_count; ++i) {
        if (open_leaf(leaf_steps[i])) return true;
      }
    }
    return false;
  }

  /// A leaf is opened against a node only if it is twice as large.
  HWY_INLINE Step plan(const std::array<BoxIndex, 2>& pair) const {
    return trees_.plan(pair, 0.5F);
  }

  /// With `ordered`, also gives the squared offset of each overlapping child's centre. Only then is
  /// the early exit worth its mispredictions.
  template <bool ordered>
  HWY_INLINE unsigned overlapping_children(const Step& step, const MovedBox& kept, Lanes& offsets) {
    return trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      count_box_tests(node, 1);
      const RelativeFrame& frame = trees_.frame(1 - step.side).exact();
      const BoxPair<Lanes> pair = box_pairs(kept, trees_.axes(1 - step.side, kept), node);
      const Lanes slack =
          plus_product(frame.box_slack, frame.size_slack, sum(pair.half_b()) + kept.size);
      const Lanes face_gap = widest_face_gap(pair);
      if (ordered && bits(face_gap <= slack) == 0) return 0U;
      const LaneMask overlap = max(face_gap, widest_edge_gap(pair)) <= slack;
      if constexpr (ordered)
        offsets = select(overlap, dot(pair.center_b(), pair.center_b()), 0x1p100F);
      return bits(overlap);
    });
  }

  HWY_NOINLINE bool open_leaf(const Step& step) {
    const Leaf rows = trees_.leaf(step.side, step.opened);
    const Child other = trees_.child(1 - step.side, step.kept);
    if (other.is_leaf()) return test_leaves(step.side, rows, trees_.leaf(1 - step.side, step.kept));
    return descend_with_triangles(step.side, rows, other.node());
  }

  HWY_INLINE bool test_leaves(unsigned side, const Leaf& rows, const Leaf& lanes) {
    const LeafPair pair(rows, trees_.frame(side), lanes);
    if constexpr (counted) {
      counts_->box_tests += std::popcount(rows.lanes);
      counts_->triangle_tests += std::popcount(pair.rows()) * std::popcount(lanes.lanes);
    }
    if (pair.rows() == 0) return false;
    LeafHits hits{rows.packet->triangle, lanes.packet->triangle, side, 0, 0};
    pair.classify(hits.crossing, hits.unsure);
    return (hits.crossing | hits.unsure) != 0 && sink_.take(hits);
  }

  HWY_NOINLINE bool descend_with_triangles(unsigned side, const Leaf& rows, std::uint32_t node) {
    const LooseTriangles triangles(rows, trees_.frame(side));
    return descend(side, rows, triangles, rows.lanes, node);
  }

  bool descend(unsigned side, const Leaf& leaf_rows, const LooseTriangles& triangles, unsigned rows,
               std::uint32_t node_index) {
    PairBits overlaps = 0;
    unsigned lanes = 0;
    trees_.with_node(1 - side, node_index, [&](const auto& node) GRAZE_LAMBDA {
      count_box_tests(node, std::popcount(rows));
      for (; rows != 0; rows &= rows - 1) {
        const unsigned found = triangles.overlapping_boxes(first_lane(rows), node);
        overlaps |= PairBits{found} << (first_lane(rows) * lane_count);
        lanes |= found;
      }
    });
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = first_lane(lanes);
      // The product gathers one bit of each byte into the top byte.
      const auto lane_rows = static_cast<unsigned>(
          ((overlaps >> lane) & 0x0101010101010101) * 0x0102040810204080 >> 56);
      const BoxIndex box = node_index * lane_count + lane;
      const Child child = trees_.child(1 - side, box);
      const bool stop = child.is_leaf()
                            ? test_leaves(side, {leaf_rows.box, leaf_rows.packet, lane_rows},
                                          trees_.leaf(1 - side, box))
                            : descend(side, leaf_rows, triangles, lane_rows, child.node());
      if (stop) return true;
    }
    return false;
  }

  template <class Node>
  HWY_INLINE void count_box_tests(const Node& node, int against) {
    if constexpr (counted) counts_->box_tests += against * std::popcount(used_lanes(node));
  }

  TreePair<boxes> trees_;
  HitSink& sink_;
  WalkCounts* counts_;
};

}  // namespace

bool run_overlap_walk(const OverlapQuery& query) {
  const bool oriented = query.trees[0]->is_oriented();
  if (query.counts != nullptr) return OverlapWalk<Boxes::any, true>(query).run(query.order);
  if (oriented != query.trees[1]->is_oriented())
    return OverlapWalk<Boxes::any, false>(query).run(query.order);
  return oriented ? OverlapWalk<Boxes::obb, false>(query).run(query.order)
                  : OverlapWalk<Boxes::aabb, false>(query).run(query.order);
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(run_overlap_walk);

bool walk_overlaps(const OverlapQuery& query) {
  return HWY_DYNAMIC_DISPATCH(run_overlap_walk)(query);
}

}  // namespace graze::detail
#endif
