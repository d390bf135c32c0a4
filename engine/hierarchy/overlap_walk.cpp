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
#include "hierarchy/pair_stack.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// A leaf is opened against a node only if it is twice as large.
constexpr float leaf_weight = 0.5F;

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
      Step step = trees_.plan(stack.pop(), leaf_weight);
      while (!step.child.is_leaf()) {
        MovedBox kept;
        trees_.move(1 - step.side, step.kept, kept);
        Lanes offsets;
        const unsigned lanes = overlapping_children<true>(step, kept, offsets);
        if (lanes == 0) break;
        const int best = least_lane(offsets);
        stack.push(step.side, step.child.node(), lanes & ~(1U << best), step.kept);
        step = trees_.plan(step.with_child(best), leaf_weight);
      }
      if (step.child.is_leaf() && open_leaf(step)) return true;
    }
    return false;
  }

  bool in_batches() {
    PairStack stack;
    while (stack.size() > 0) {
      const Batch batch(stack, trees_, leaf_weight);
      for (int i = 0; i < batch.leaf_count; ++i) {
        const Step& step = batch.leaves[i];
        prefetch(trees_.packet(step.side, step.child));
        const Child other = trees_.child(1 - step.side, step.kept);
        if (other.is_leaf()) prefetch(trees_.packet(1 - step.side, other));
      }
      MovedBox kept[batch_size];
      for (int i = 0; i < batch.node_count; ++i) {
        const Step& step = batch.nodes[i];
        trees_.with_node(step.side, step.child.node(),
                         [](const auto& node) GRAZE_LAMBDA { prefetch(node); });
        trees_.move(1 - step.side, step.kept, kept[i]);
      }
      for (int i = 0; i < batch.node_count; ++i) {
        const Step& step = batch.nodes[i];
        Lanes offsets;
        stack.push(step.side, step.child.node(),
                   overlapping_children<false>(step, kept[i], offsets), step.kept);
      }
      for (int i = 0; i < batch.leaf_count; ++i) {
        if (open_leaf(batch.leaves[i])) return true;
      }
    }
    return false;
  }

  /// With `ordered`, also gives the squared offset of each overlapping child's centre. Only then is
  /// the early exit worth its mispredictions.
  template <bool ordered>
  HWY_INLINE unsigned overlapping_children(const Step& step, const MovedBox& kept, Lanes& offsets) {
    return trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      count_box_tests(node, 1);
      const RelativeFrame& frame = trees_.frame(1 - step.side).exact();
      const BoxPair<Lanes> pair = box_pairs(kept, trees_.axes(1 - step.side, kept), node);
      const Lanes slack = box_slack(frame, pair, kept);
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
