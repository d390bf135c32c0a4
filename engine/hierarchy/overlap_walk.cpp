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

/// A pair of overlapping boxes, of which one is to be opened and the other kept whole.
struct Step {
  unsigned side;  // Of the opened box.
  Child child;    // What that holds.
  BoxIndex opened;
  BoxIndex kept;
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
  /// Depth first, into the child that overlaps most deeply.
  bool likeliest_first() {
    PairStack stack;
    while (stack.size() > 0) {
      Step step = plan(stack.pop());
      while (!step.child.is_leaf()) {
        MovedBox kept;
        trees_.move(1 - step.side, step.kept, kept);
        Lanes depth;
        const unsigned lanes = overlapping_children<true>(step, kept, depth);
        if (lanes == 0) break;
        const int best = least_lane(depth);
        stack.push(step.side, step.child.node(), lanes & ~(1U << best), step.kept);
        std::array<BoxIndex, 2> pair;
        pair[step.side] = step.child.node() * lane_count + best;
        pair[1 - step.side] = step.kept;
        step = plan(pair);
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
        Lanes depth;
        stack.push(step.side, step.child.node(), overlapping_children<false>(step, kept[i], depth),
                   step.kept);
      }
      for (int i = 0; i < leaf_count; ++i) {
        if (open_leaf(leaf_steps[i])) return true;
      }
    }
    return false;
  }

  /// Opens the larger box. A leaf is opened against a node only if it is much the larger.
  HWY_INLINE Step plan(const std::array<BoxIndex, 2>& pair) const {
    const float weight[2] = {1, tune(10, 0.25F)};
    const Child children[2] = {trees_.child(0, pair[0]), trees_.child(1, pair[1])};
    const float size_a =
        trees_.size(0, pair[0]) * weight[children[0].is_leaf()] * trees_.frame(0).scale();
    const float size_b = trees_.size(1, pair[1]) * weight[children[1].is_leaf()];
    const unsigned side = size_b > size_a ? 1 : 0;
    return {side, children[side], pair[side], pair[1 - side]};
  }

  template <bool ordered>
  HWY_INLINE unsigned overlapping_children(const Step& step, const MovedBox& kept, Lanes& depth) {
    return trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      count_box_tests(node, 1);
      const RelativeFrame& frame = trees_.frame(1 - step.side).exact();
      const LaneValues* axes = trees_.axes(1 - step.side, kept);
      const Matrix3<Lanes> rotation{{along_box_axes(node, broadcast(axes[0])),
                                     along_box_axes(node, broadcast(axes[1])),
                                     along_box_axes(node, broadcast(axes[2]))}};
      // Lane by lane, the kept box as seen from the child; the test is symmetric, so transpose.
      const Matrix3<Lanes> transposed{{{{rotation[0][0], rotation[1][0], rotation[2][0]}},
                                       {{rotation[0][1], rotation[1][1], rotation[2][1]}},
                                       {{rotation[0][2], rotation[1][2], rotation[2][2]}}}};
      const VectorLanes half = load(node.half);
      const VectorLanes offset = along_box_axes(node, broadcast(kept.center) - load(node.center));
      const BoxPair<Lanes> pair(half, broadcast(kept.half), transposed, offset);
      const Lanes size = sum(half) + kept.size;
      const Lanes slack = plus_product(frame.box_slack, frame.size_slack, size);
      Lanes gap = widest_face_gap(pair);
      const Lanes face_gap = gap;
      if (tune(ordered ? 11 : 12, 1) > 0) {
        if (ordered && bits(gap <= slack) == 0) return 0U;
        gap = max(gap, widest_edge_gap(pair));
      }
      const LaneMask overlap = gap <= slack;
      if constexpr (ordered) {
        const float mode = tune(13, 0);
        const Lanes key = mode == 0   ? face_gap
                          : mode == 1 ? gap
                          : mode == 2 ? dot(offset, offset)
                          : mode == 3 ? face_gap / size
                                      : dot(offset, offset) / (size * size);
        depth = select(overlap, key, 0x1p100F);
      }
      return bits(overlap);
    });
  }

  HWY_INLINE Leaf leaf(unsigned side, BoxIndex box) const {
    const Child child = trees_.child(side, box);
    return {trees_.box(side, box), &trees_.packet(side, child), child.triangle_lanes()};
  }

  HWY_NOINLINE bool open_leaf(const Step& step) {
    const Leaf rows = leaf(step.side, step.opened);
    const Child other = trees_.child(1 - step.side, step.kept);
    if (other.is_leaf()) return test_leaves(step.side, rows, leaf(1 - step.side, step.kept));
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

  /// A few large triangles fill their leaf's box poorly, so they go down the other tree themselves.
  HWY_NOINLINE bool descend_with_triangles(unsigned side, const Leaf& rows, std::uint32_t node) {
    const LooseTriangles triangles(rows, trees_.frame(side));
    return descend(side, rows, triangles, rows.lanes, node);
  }

  struct LooseTriangles {
    HWY_INLINE LooseTriangles(const Leaf& leaf, const FloatFrame& frame)
        : LooseTriangles(leaf, frame, frame.offset(leaf.box.center, {0, 0, 0})) {}
    HWY_INLINE LooseTriangles(const Leaf& leaf, const FloatFrame& frame, const Float3& offset)
        : slack(24 * float_epsilon *
                    (frame.scale() * std::sqrt(squared_norm(leaf.box.half)) +
                     std::sqrt(squared_norm(offset))) +
                frame.exact().point_slack),
          slabs(frame.moved(*leaf.packet, offset), slack) {
      store(frame.moved(*leaf.packet, offset), corners);
    }

    template <class Node>
    HWY_INLINE unsigned overlapping_boxes(int row, const Node& node) const {
      TriangleLanes in_box = broadcast(corners, row);
      for (int i = 0; i < 3; ++i) in_box[i] = along_box_axes(node, in_box[i] - load(node.center));
      Lanes gap = gap_along_box_axes(in_box, load(node.half)) - slack;
      for (int i = 0; i < TriangleSlabs::count; ++i)
        gap = max(gap, slabs.of_one(i, row).gap_to_boxes(node));
      return bits(gap <= 0.0F);
    }

    float slack;
    TriangleSlabs slabs;
    alignas(32) float corners[3][3][lane_count];
  };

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
      const bool stop =
          child.is_leaf()
              ? test_leaves(side, {leaf_rows.box, leaf_rows.packet, lane_rows}, leaf(1 - side, box))
              : descend(side, leaf_rows, triangles, lane_rows, child.node());
      if (stop) return true;
    }
    return false;
  }

  template <class Node>
  HWY_INLINE void count_box_tests(const Node& node, int against) {
    if constexpr (counted) {
      for (const Child child : node.child) counts_->box_tests += child.is_empty() ? 0 : against;
    }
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
