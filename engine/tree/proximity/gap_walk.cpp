#include "tree/proximity/gap_walk.hpp"

#include <algorithm>
#include <utility>

#include "tree/lanes/distance_bounds.hpp"
#include "tree/lanes/triangle_slabs.hpp"
#include "tree/overlap/step_stack.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// Of the least gap so far. Few boxes are so much nearer, and only those are opened.
constexpr float kept_share = 2.0F / 3;

/// Gaps are in the frame of the second tree.
class GapWalk {
 public:
  GapWalk(const PlacedTree& a, const PlacedTree& b)
      : frames_(relative_frames(a.tree.frame, a.placement, b.tree.frame, b.placement)),
        trees_({&a.tree, &b.tree}, frames_) {}

  double run(double least, double most) {
    const double unit = frames_[0].unit * (1 - 2 * frames_[0].size_slack);
    const auto floor = static_cast<float>(std::min(least / unit, 0x1p40));
    auto bound = static_cast<float>(std::min(most / unit, 0x1p40));
    stack_[size_++] = {{0, 0}, 0};
    while (size_ > 0) {
      const Entry entry = stack_[--size_];
      if (entry.gap >= bound) continue;
      // With no weight, a leaf is to be opened only against a leaf.
      const Step step = trees_.plan(entry.boxes, 0);
      if (!step.child.is_leaf()) {
        open(step, bound);
      } else if (entry.gap > floor) {
        bound = std::max(kept_share * entry.gap, floor);
      } else {
        return 0;
      }
    }
    return unit * bound;
  }

 private:
  struct Entry {
    std::array<BoxIndex, 2> boxes;
    float gap;
  };

  /// Leaves the nearest child on top.
  GRAZE_INLINE void open(const Step& step, float bound) {
    const unsigned side = 1 - step.side;
    const float scale = side == 0 ? 1 : trees_.frame(0).scale();
    MovedBox kept;
    trees_.move(side, step.kept, kept);
    trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      const BoxPair<Lanes> pair = box_pairs(kept, kept.axes, node);
      const Lanes slack = box_slack(frames_[side], pair, kept);
      Lanes gap = scale * (distance_bound(pair) - slack);
      unsigned near = used_lanes(node) & bits(gap < bound);
      // A few large triangles fill their box poorly.
      if (near != 0 && kept.size > 2 * trees_.size(step.side, step.opened) &&
          trees_.child(side, step.kept).is_leaf()) {
        const Leaf leaf = trees_.leaf(side, step.kept);
        const LooseTriangles triangles(leaf, trees_.frame(side));
        gap = max(gap, scale * (triangles.distance_bound(leaf.lanes, node) - slack));
        near &= bits(gap < bound);
      }
      if (near == 0) return;
      const LaneValues gaps(gap);
      int nearest = size_;
      for (; near != 0; near &= near - 1) {
        const int lane = first_lane(near);
        stack_[size_] = {step.with_child(lane), gaps[lane]};
        if (!node.child[lane].is_leaf()) trees_.prefetch_node(step.side, node.child[lane].node());
        nearest = gaps[lane] < stack_[nearest].gap ? size_ : nearest;
        ++size_;
      }
      std::swap(stack_[nearest], stack_[size_ - 1]);
    });
  }

  std::array<RelativeFrame, 2> frames_;
  TreePair<Boxes::any> trees_;
  int size_ = 0;
  Entry stack_[most_steps_of_a_dive + lane_count];
};

}  // namespace

double run_gap_walk(const PlacedTree& a, const PlacedTree& b, double least, double most) {
  return GapWalk(a, b).run(least, most);
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(run_gap_walk);

double gap_between_leaves(const PlacedTree& a, const PlacedTree& b, double least, double most) {
  return HWY_DYNAMIC_DISPATCH(run_gap_walk)(a, b, least, most);
}

}  // namespace graze::detail
#endif
