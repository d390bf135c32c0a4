#include "hierarchy/near_walk.hpp"

#include <algorithm>

#include "hierarchy/highway_setup.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hierarchy/near_walk.cpp"
#include <hwy/foreach_target.h>

#include "hierarchy/distance_bounds.hpp"
#include "hierarchy/pair_stack.hpp"
#include "hierarchy/triangle_slabs.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

template <Boxes boxes>
class NearWalk {
 public:
  NearWalk(const PlacedTree& a, const PlacedTree& b, double reach, std::vector<NearPair>& pairs)
      : frames_(relative_frames(a.tree.frame, a.placement, b.tree.frame, b.placement)),
        trees_({&a.tree, &b.tree}, frames_),
        pairs_(pairs) {
    for (int side = 0; side < 2; ++side) {
      reach_[side] = static_cast<float>(std::min(reach / frames_[side].unit, 0x1p40)) *
                     (1 + 2 * frames_[side].size_slack);
    }
  }

  void run(std::size_t most) {
    PairStack stack;
    while (stack.size() > 0 && pairs_.size() <= most) {
      // With so little weight, a leaf is opened only against a leaf.
      const Batch batch(stack, trees_, 0x1p-60F);
      MovedBox kept[batch_size];
      for (int i = 0; i < batch.node_count; ++i)
        trees_.move(1 - batch.nodes[i].side, batch.nodes[i].kept, kept[i]);
      for (int i = 0; i < batch.node_count; ++i) {
        const Step& step = batch.nodes[i];
        stack.push(step.side, step.child.node(), near_children(step, kept[i]), step.kept);
      }
      for (int i = 0; i < batch.leaf_count; ++i) list_leaves(batch.leaves[i]);
    }
  }

 private:
  HWY_INLINE unsigned near_children(const Step& step, const MovedBox& kept) const {
    const unsigned side = 1 - step.side;
    return trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      const BoxPair<Lanes> pair = box_pairs(kept, trees_.axes(side, kept), node);
      const Lanes reach = box_slack(frames_[side], pair, kept) + reach_[side];
      const unsigned lanes = used_lanes(node) & bits(squared_face_distance(pair) <= reach * reach) &
                             bits(widest_edge_gap(pair) <= reach);
      const bool is_loose = trees_.child(side, step.kept).is_leaf() &&
                            kept.size > 2 * trees_.size(step.side, step.opened);
      return is_loose && lanes != 0 ? lanes & near_triangles(side, step.kept, node) : lanes;
    });
  }

  /// A few large triangles fill their box poorly.
  template <class Node>
  HWY_NOINLINE unsigned near_triangles(unsigned side, BoxIndex box, const Node& node) const {
    const Leaf leaf = trees_.leaf(side, box);
    return bits(LooseTriangles(leaf, trees_.frame(side)).distance_bound(leaf.lanes, node) <=
                reach_[side]);
  }

  HWY_NOINLINE void list_leaves(const Step& step) {
    const unsigned side = step.side;
    const Leaf rows = trees_.leaf(side, step.opened);
    const Leaf lanes = trees_.leaf(1 - side, step.kept);
    const MovedLeaf moved(rows, trees_.frame(side), lanes);
    const float slack = 2 * moved.slack;
    const float reach = reach_[side] + slack;
    const TriangleLanes in_box = along_axes(lanes.box.axes, load(moved.corners));
    const VectorLanes half = broadcast(lanes.box.half);
    unsigned near_rows =
        rows.lanes & bits(squared_positive_length(gaps_to_box(in_box, half)) <= reach * reach);
    if (near_rows == 0) return;
    near_rows &= bits(plane_distance_bound(in_box, half) <= reach);

    const TriangleLanes b = load(lanes.packet->corners);
    const VectorLanes normal_b = unit_normal(b);
    const VectorLanes centroid_b = centroid(b);
    alignas(32) float row_normals[3][lane_count];
    store(unit_normal(load(moved.corners)), row_normals);
    const double unit = frames_[side].unit * (1 - frames_[side].size_slack);
    for (; near_rows != 0; near_rows &= near_rows - 1) {
      const int row = first_lane(near_rows);
      const TriangleLanes a = broadcast(moved.corners, row);
      const VectorLanes between = centroid_b - centroid(a);
      Lanes gap = max(max(gap_along(normal_b, a, b), gap_along(broadcast(row_normals, row), a, b)),
                      gap_along(between, a, b) / length_above(between));
      if ((lanes.lanes & bits(gap <= reach)) == 0) continue;
      const VectorLanes nearest = between_nearest_edges(a, b);
      gap = max(gap, gap_along(nearest, a, b) / length_above(nearest));
      const LaneValues least(gap - slack);
      for (unsigned near = lanes.lanes & bits(gap <= reach); near != 0; near &= near - 1) {
        const std::uint32_t triangles[2] = {rows.packet->triangle[row],
                                            lanes.packet->triangle[first_lane(near)]};
        pairs_.push_back({{triangles[side], triangles[1 - side]}, unit * least[first_lane(near)]});
      }
    }
  }

  std::array<RelativeFrame, 2> frames_;
  TreePair<boxes> trees_;
  float reach_[2];  // In the other's frame, by the side that is moved.
  std::vector<NearPair>& pairs_;
};

}  // namespace

void run_near_walk(const PlacedTree& a, const PlacedTree& b, double reach, std::size_t most,
                   std::vector<NearPair>& pairs) {
  if (a.tree.is_oriented() && b.tree.is_oriented())
    return NearWalk<Boxes::obb>(a, b, reach, pairs).run(most);
  NearWalk<Boxes::any>(a, b, reach, pairs).run(most);
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(run_near_walk);

void list_near_pairs(const PlacedTree& a, const PlacedTree& b, double reach, std::size_t most,
                     std::vector<NearPair>& pairs) {
  HWY_DYNAMIC_DISPATCH(run_near_walk)(a, b, reach, most, pairs);
}

}  // namespace graze::detail
#endif
