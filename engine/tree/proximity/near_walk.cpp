#include "tree/proximity/near_walk.hpp"

#include <algorithm>

#include "tree/lanes/distance_bounds.hpp"
#include "tree/overlap/leaf_overlap.hpp"
#include "tree/overlap/step_stack.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// Every box is padded to a size above 0, so a leaf is opened only against a leaf. Such pairs are
// listed as their node is opened, and never reach the stack.
constexpr float leaf_weight = 0;

template <Boxes boxes>
class NearWalk {
 public:
  NearWalk(const PlacedTree& a, const PlacedTree& b, double reach, std::vector<NearLeaves>& pairs)
      : frames_(relative_frames(a.tree.frame, a.placement, b.tree.frame, b.placement)),
        trees_({&a.tree, &b.tree}, frames_),
        pairs_(pairs) {
    for (int side = 0; side < 2; ++side) {
      reach_[side] = static_cast<float>(std::min(reach / frames_[side].unit, 0x1p40)) *
                     (1 + 2 * frames_[side].size_slack);
    }
  }

  void run(std::size_t most) {
    const Step roots = trees_.plan({0, 0}, leaf_weight);
    if (roots.child.is_leaf()) return list({0, 0}, 0);
    NodeSteps stack;
    stack.push(roots);
    while (stack.size() > 0 && pairs_.size() <= most) {
      const Batch batch(stack, trees_);
      for (int i = 0; i < batch.size; ++i) open(batch.steps[i], batch.kept[i], stack);
    }
  }

 private:
  GRAZE_INLINE void open(const Step& step, const MovedBox& kept, NodeSteps& stack) {
    const unsigned side = 1 - step.side;
    trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      const BoxPair<Lanes> pair = box_pairs(kept, trees_.axes(side, kept), node);
      Lanes least = max(sqrt(squared_face_distance(pair)), widest_edge_gap(pair)) -
                    box_slack(frames_[side], pair, kept);
      unsigned near = used_lanes(node) & bits(least <= reach_[side]);
      if (near != 0 && trees_.child(side, step.kept).is_leaf()) {
        if (kept.size > 2 * trees_.size(step.side, step.opened)) {
          least = max(least, distance_of_triangles(side, step.kept, node));
          near &= bits(least <= reach_[side]);
        }
        const LaneValues distances(least);
        const double unit = frames_[side].unit * (1 - 2 * frames_[side].size_slack);
        for (unsigned left = near; left != 0; left &= left - 1) {
          const int lane = first_lane(left);
          if (!node.child[lane].is_leaf()) continue;
          list(step.with_child(lane), unit * distances[lane]);
          near &= ~(1U << lane);
        }
      }
      stack.push(ChildSteps(trees_, step, kept, leaf_weight), near);
    });
  }

  /// A few large triangles fill their box poorly.
  template <class Node>
  GRAZE_INLINE Lanes distance_of_triangles(unsigned side, BoxIndex box, const Node& node) const {
    const Leaf leaf = trees_.leaf(side, box);
    return LooseTriangles(leaf, trees_.frame(side)).distance_bound(leaf.lanes, node);
  }

  GRAZE_INLINE void list(const std::array<BoxIndex, 2>& pair, double least_distance) {
    pairs_.push_back({{trees_.leaf(0, pair[0]), trees_.leaf(1, pair[1])}, least_distance});
  }

  std::array<RelativeFrame, 2> frames_;
  TreePair<boxes> trees_;
  float reach_[2];  // In the other's frame, by the side that is moved.
  std::vector<NearLeaves>& pairs_;
};

}  // namespace

void run_near_walk(const PlacedTree& a, const PlacedTree& b, double reach, std::size_t most,
                   std::vector<NearLeaves>& pairs) {
  if constexpr (has_walks_by_box_type) {
    if (a.tree.is_oriented() && b.tree.is_oriented())
      return NearWalk<Boxes::obb>(a, b, reach, pairs).run(most);
  }
  NearWalk<Boxes::any>(a, b, reach, pairs).run(most);
}

bool run_leaf_crossings(const ListedLeaves& listed, HitSink& sink) {
  const auto exact = listed.frames();
  const FloatFrame frames[2] = {FloatFrame(exact[0]), FloatFrame(exact[1])};
  for (const NearLeaves& near : listed.pairs) {
    if (near.least_distance > listed.moved) continue;
    const unsigned side = near.larger_side(exact[0]);
    LeafPair pair;
    pair.place(side, near.leaves[side], frames[side], near.leaves[1 - side]);
    if (pair.rows() == 0) continue;
    pair.prepare();
    for (unsigned rows = pair.rows(); rows != 0; rows &= rows - 1) pair.test_row(first_lane(rows));
    const LeafHits hits = pair.hits();
    if ((hits.crossing | hits.unsure) != 0 && sink.take(hits)) return true;
  }
  return false;
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(run_near_walk);
HWY_EXPORT(run_leaf_crossings);

void list_near_leaves(const PlacedTree& a, const PlacedTree& b, double reach, std::size_t most,
                      std::vector<NearLeaves>& pairs) {
  HWY_DYNAMIC_DISPATCH(run_near_walk)(a, b, reach, most, pairs);
}

bool cross_near_leaves(const ListedLeaves& listed, HitSink& sink) {
  return HWY_DYNAMIC_DISPATCH(run_leaf_crossings)(listed, sink);
}

}  // namespace graze::detail
#endif
