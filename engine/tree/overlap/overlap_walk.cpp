#include "tree/overlap/overlap_walk.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "tree/overlap/leaf_overlap.hpp"
#include "tree/overlap/step_stack.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// A leaf is opened against a node only if it is much larger.
constexpr float leaf_weight = 0.6F;

// Each step of a dive waits for the last. Once the first dive has missed, a few steps are taken
// side by side, since their work overlaps and most of it would be needed anyway.
constexpr int side_by_side = 4;

// A search that finds no hit in this many rounds is better done in batches.
constexpr int most_rounds = 128;

/// Pairs of leaves that wait to be tested together.
///
/// Each stage of the test is one loop over all pairs, so no branch depends on how many triangles
/// of a pair are left. The wait also gives their packets time to arrive from memory.
///
/// Functions that return a `bool` tell whether the sink stopped the walk.
template <Boxes boxes>
class LeafQueue {
 public:
  GRAZE_INLINE LeafQueue(const TreePair<boxes>& trees, HitSink& sink, WalkCounts* counts)
      : trees_(trees), sink_(sink), counts_(counts) {}

  /// Until this call, each pair is tested as it comes.
  void wait_for_batches() { waits_ = true; }

  /// Some `rows` of a leaf of `side`, and a leaf of the other.
  GRAZE_INLINE bool add(unsigned side, BoxIndex row_box, unsigned rows, BoxIndex lane_box) {
    prefetch(trees_.packet(side, trees_.child(side, row_box)));
    prefetch(trees_.packet(1 - side, trees_.child(1 - side, lane_box)));
    if (!waits_) return test_one({side, rows, row_box, lane_box});
    waiting_[size_++] = {side, rows, row_box, lane_box};
    return size_ == batch_size && test_all();
  }

  GRAZE_INLINE bool finish() { return size_ > 0 && test_all(); }

 private:
  struct Waiting {
    unsigned side, rows;
    BoxIndex row_box, lane_box;
  };

  GRAZE_INLINE void locate(const Waiting& leaves, LeafPair& pair) const {
    const auto [side, rows, row_box, lane_box] = leaves;
    Leaf row_leaf = trees_.leaf(side, row_box);
    row_leaf.lanes &= rows;
    pair.locate(side, row_leaf, trees_.frame(side), trees_.leaf(1 - side, lane_box));
    if (is_counted()) counts_->box_tests += std::popcount(pair.rows());
  }

  GRAZE_INLINE void move_rows(const Waiting& leaves, LeafPair& pair) const {
    pair.move_rows(trees_.frame(leaves.side), trees_.box(1 - leaves.side, leaves.lane_box));
    if (is_counted())
      counts_->triangle_tests += std::popcount(pair.rows()) * std::popcount(pair.lanes());
  }

  HWY_NOINLINE bool test_one(const Waiting& leaves) const {
    LeafPair pair;
    locate(leaves, pair);
    move_rows(leaves, pair);
    if (pair.rows() == 0) return false;
    pair.prepare();
    for (unsigned left = pair.rows(); left != 0; left &= left - 1) pair.test_row(first_lane(left));
    const LeafHits hits = pair.hits();
    return (hits.crossing | hits.unsure) != 0 && sink_.take(hits);
  }

  HWY_NOINLINE bool test_all() {
    const unsigned size = std::exchange(size_, 0);
    LeafPair pairs[batch_size];
    for (unsigned i = 0; i < size; ++i) locate(waiting_[i], pairs[i]);
    for (unsigned i = 0; i < size; ++i) move_rows(waiting_[i], pairs[i]);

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

  GRAZE_INLINE bool report(std::span<LeafPair* const> pairs) const {
    LeafHits found[batch_size];
    std::size_t count = 0;
    for (const LeafPair* pair : pairs) {
      // Made in place, since a copy would wait for the stores of its fields.
      const LeafHits& hits = *new (found + count) LeafHits(pair->hits());
      count += (hits.crossing | hits.unsure) != 0 ? 1 : 0;
    }
    for (const LeafHits& hits : std::span(found, count)) {
      if (sink_.take(hits)) return true;
    }
    return false;
  }

  bool is_counted() const { return boxes == Boxes::any && counts_ != nullptr; }

  const TreePair<boxes>& trees_;
  HitSink& sink_;
  WalkCounts* counts_;
  Waiting waiting_[batch_size];
  unsigned size_ = 0;
  bool waits_ = false;
};

/// Functions that return a `bool` tell whether the sink stopped the walk. Only the form for any
/// boxes counts its tests.
template <Boxes boxes>
class OverlapWalk {
 public:
  explicit OverlapWalk(const OverlapQuery& query)
      : trees_(query.trees, query.frames),
        leaves_(trees_, query.sink, query.counts),
        counts_(query.counts) {}

  bool run(WalkOrder order) {
    Dives dives;
    dives.push(trees_.plan({0, 0}, leaf_weight));
    if (order == WalkOrder::likeliest_first && (dive(dives) || likeliest_first(dives))) return true;

    leaves_.wait_for_batches();
    NodeSteps stack;
    while (dives.size() > 0) {
      const Step step = dives.pop(trees_);
      if (!step.child.is_leaf()) {
        stack.push(step);
      } else if (open_leaf(step)) {
        return true;
      }
    }
    return in_batches(stack) || leaves_.finish();
  }

 private:
  // What is left of them must fit into `NodeSteps` too.
  static_assert(side_by_side <= batch_size);
  using Dives = StepStack<most_steps_of_a_dive + side_by_side * lane_count>;

  /// A few large triangles, which go down the other tree themselves.
  struct LargeLeaf {
    unsigned side;
    BoxIndex box;
    LooseTriangles triangles;
  };

  /// Into the likeliest child, to a leaf or a dead end.
  bool dive(Dives& stack) {
    Step step = stack.pop(trees_);
    while (!step.child.is_leaf()) {
      MovedBox kept;
      trees_.move(1 - step.side, step.kept, kept);
      Lanes keys;
      const unsigned lanes = overlapping_children<true>(step, kept, keys);
      if (lanes == 0) return false;
      const int best = least_lane(keys);
      const ChildSteps children(trees_, step, kept, leaf_weight);
      stack.push(children, lanes & ~(1U << best));
      step = children.step(trees_, step, best);
    }
    return open_leaf(step);
  }

  /// Depth first, with the likeliest child of the first step on top.
  bool likeliest_first(Dives& stack) {
    for (int round = 0; round < most_rounds && stack.size() <= most_steps_of_a_dive; ++round) {
      Step steps[side_by_side];
      MovedBox kept[side_by_side];
      int size = 0;
      while (size < side_by_side && stack.size() > 0) {
        const Step step = stack.pop(trees_);
        if (step.child.is_leaf()) {
          if (open_leaf(step)) return true;
          continue;
        }
        trees_.move(1 - step.side, step.kept, kept[size]);
        steps[size++] = step;
      }
      if (size == 0) return false;
      unsigned lanes[side_by_side];
      Lanes keys;
      lanes[0] = overlapping_children<true>(steps[0], kept[0], keys);
      const unsigned best = 1U << least_lane(keys);
      for (int i = 1; i < size; ++i)
        lanes[i] = overlapping_children<false>(steps[i], kept[i], keys);
      for (int i = size; --i > 0;)
        stack.push(ChildSteps(trees_, steps[i], kept[i], leaf_weight), lanes[i]);
      const ChildSteps children(trees_, steps[0], kept[0], leaf_weight);
      stack.push(children, lanes[0] & ~best);
      stack.push(children, lanes[0] & best);
    }
    return false;
  }

  bool in_batches(NodeSteps& stack) {
    while (stack.size() > 0) {
      const Batch batch(stack, trees_);
      struct Found {
        int step;
        unsigned lanes;
      } found[batch_size];
      std::size_t found_count = 0;
      for (int i = 0; i < batch.size; ++i) {
        Lanes keys;
        const unsigned lanes = overlapping_children<false>(batch.steps[i], batch.kept[i], keys);
        found[found_count] = {i, lanes};
        found_count += lanes != 0 ? 1 : 0;
      }
      StepStack<most_steps_of_a_batch> leaf_steps;
      for (const auto [i, lanes] : std::span(found, found_count)) {
        const ChildSteps children(trees_, batch.steps[i], batch.kept[i], leaf_weight);
        stack.push(children, lanes & ~children.leaf_steps(lanes));
        leaf_steps.push(children, children.leaf_steps(lanes));
      }
      while (leaf_steps.size() > 0) {
        if (open_leaf(leaf_steps.pop(trees_))) return true;
      }
    }
    return false;
  }

  /// With `ordered`, also gives a key that is least for the child likeliest to hold a hit: one that
  /// is near, deep in the kept box, and thin.
  template <bool ordered>
  GRAZE_INLINE unsigned overlapping_children(const Step& step, const MovedBox& kept, Lanes& keys) {
    return trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      count_box_tests(node, 1);
      const RelativeFrame& frame = trees_.frame(1 - step.side).exact();
      const BoxPair<Lanes> pair = box_pairs(kept, trees_.axes(1 - step.side, kept), node);
      const Lanes slack = box_slack(frame, pair, kept);
      const Lanes face_gap = widest_kept_face_gap(pair);
      const LaneMask overlap =
          max(face_gap, widest_other_useful_gap<std::decay_t<decltype(node)>>(pair)) <= slack;
      if constexpr (ordered) {
        Lanes key = plus_product(sum(abs(pair.center_b())), 3.0F, face_gap);
        if constexpr (std::decay_t<decltype(node)>::is_oriented)
          key = plus_product(key, 2.0F, pair.half_b()[2]);
        keys = select(overlap, key, 0x1p100F);
      }
      return bits(overlap);
    });
  }

  GRAZE_INLINE bool open_leaf(const Step& step) {
    const Child other = trees_.child(1 - step.side, step.kept);
    return other.is_leaf()
               ? leaves_.add(step.side, step.opened, all_lanes, step.kept)
               : descend_with_triangles(step.side, step.opened, step.kept, other.node());
  }

  HWY_NOINLINE bool descend_with_triangles(unsigned side, BoxIndex box, BoxIndex kept,
                                           std::uint32_t node) {
    const Leaf leaf = trees_.leaf(side, box);
    const LooseCorners corners(leaf, trees_.frame(side));
    const unsigned rows = leaf.lanes & corners.rows_that_reach(trees_.box(1 - side, kept));
    if (rows == 0) return false;
    trees_.prefetch_node(1 - side, node);
    return descend({side, box, LooseTriangles(corners)}, rows, node);
  }

  bool descend(const LargeLeaf& leaf, unsigned rows, std::uint32_t node_index) {
    const unsigned side = leaf.side;
    PairBits overlaps = 0;
    unsigned lanes = 0;
    trees_.with_node(1 - side, node_index, [&](const auto& node) GRAZE_LAMBDA {
      count_box_tests(node, std::popcount(rows));
      for (; rows != 0; rows &= rows - 1) {
        const unsigned found = leaf.triangles.overlapping_boxes(first_lane(rows), node);
        overlaps |= PairBits{found} << (first_lane(rows) * lane_count);
        lanes |= found;
      }
    });
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = first_lane(lanes);
      const unsigned lane_rows = rows_of_lane(overlaps, lane);
      const BoxIndex box = node_index * lane_count + lane;
      const Child child = trees_.child(1 - side, box);
      const bool stop = child.is_leaf() ? leaves_.add(side, leaf.box, lane_rows, box)
                                        : descend(leaf, lane_rows, child.node());
      if (stop) return true;
    }
    return false;
  }

  template <class Node>
  GRAZE_INLINE void count_box_tests(const Node& node, int against) {
    if (boxes == Boxes::any && counts_ != nullptr)
      counts_->box_tests += against * std::popcount(used_lanes(node));
  }

  TreePair<boxes> trees_;
  LeafQueue<boxes> leaves_;
  WalkCounts* counts_;
};

}  // namespace

bool run_overlap_walk(const OverlapQuery& query) {
  if constexpr (has_walks_by_box_type) {
    const bool oriented = query.trees[0]->is_oriented();
    if (query.counts == nullptr && oriented == query.trees[1]->is_oriented()) {
      return oriented ? OverlapWalk<Boxes::obb>(query).run(query.order)
                      : OverlapWalk<Boxes::aabb>(query).run(query.order);
    }
  }
  return OverlapWalk<Boxes::any>(query).run(query.order);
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
