#include <algorithm>
#include <bit>

#include "tree/lanes/distance_bounds.hpp"
#include "tree/lanes/tree_pair.hpp"
#include "tree/lanes/triangle_slabs.hpp"
#include "tree/nearest/nearest_search.hpp"
#include "tree/nearest/nearest_stack.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

/// Turns a distance worked in a normalised frame into a true lower bound, in the search's units.
class BoundScale {
 public:
  BoundScale(const RelativeFrame& frame, const SearchState& state)
      : conversion_(state.conversion_from(frame)), shrink_(1 - frame.size_slack) {}

  GRAZE_INLINE Lanes operator()(const Lanes& distance, const Lanes& slack) const {
    return (distance * shrink_ - (slack + conversion_.start)) * conversion_.factor;
  }

 private:
  SearchState::Conversion conversion_;
  float shrink_;
};

/// Orders boxes whose bounds are alike, as those of overlapping boxes are.
GRAZE_INLINE Lanes rough_distance(const BoxPair<Lanes>& pair) {
  return length_above(away_from_box(pair.center_b(), Lanes(0.5F) * pair.half_a()));
}

GRAZE_INLINE void count(WalkCounts* counts, int box_tests, int triangle_tests) {
  if (counts == nullptr) return;
  counts->box_tests += box_tests;
  counts->triangle_tests += triangle_tests;
}

/// Calls `visit(lane)` from the least bound upwards, while bounds stay within the moving limit.
template <class Visit>
GRAZE_INLINE void visit_nearest_first(unsigned lanes, const Lanes& bounds, const SearchState& state,
                                      const Visit& visit) {
  const LaneValues values(bounds);
  while ((lanes &= bits(bounds <= state.limit())) != 0) {
    int nearest = first_lane(lanes);
    for (unsigned left = lanes; (left &= left - 1) != 0;) {
      nearest = values[first_lane(left)] < values[nearest] ? first_lane(left) : nearest;
    }
    lanes &= ~(1U << nearest);
    visit(nearest);
  }
}

template <Boxes boxes>
class TreePairSearch {
 public:
  TreePairSearch(const Tree& a, const Tree& b, const std::array<RelativeFrame, 2>& frames,
                 const SearchState& state, NearestSink& sink, WalkCounts* counts)
      : frames_(frames),
        trees_({&a, &b}, frames_),
        scales_{BoundScale(frames_[0], state), BoundScale(frames_[1], state)},
        state_(state),
        sink_(sink),
        counts_(counts) {}

  void run() {
    NearestStack<std::array<BoxIndex, 2>> stack({0, 0});
    for (std::array<BoxIndex, 2> pair; stack.pop(state_.limit(), pair);) {
      // With so little weight, a leaf is opened only against a leaf.
      const Step step = trees_.plan(pair, 0x1p-60F);
      const int before = stack.size();
      if (step.child.is_leaf()) {
        test_leaves(step);
      } else {
        open_node(step, stack);
      }
      if (stack.size() == before) stack.restart_from_best(state_.limit());
    }
  }

 private:
  GRAZE_INLINE void open_node(const Step& step, NearestStack<std::array<BoxIndex, 2>>& stack) {
    const unsigned kept_side = 1 - step.side;
    MovedBox kept;
    trees_.move(kept_side, step.kept, kept);
    const bool is_loose = trees_.child(kept_side, step.kept).is_leaf() &&
                          kept.size > 2 * trees_.size(step.side, step.opened);
    const PartingPlane& plane = state_.plane(0);
    const float height =
        plane.offset - reach_of_box(trees_.box(kept_side, step.kept), plane.direction[kept_side]);
    trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      count(counts_, std::popcount(used_lanes(node)), 0);
      const BoxPair<Lanes> pair = box_pairs(kept, trees_.axes(kept_side, kept), node);
      Lanes bounds =
          max(scales_[kept_side](distance_bound(pair), box_slack(frames_[kept_side], pair, kept)),
              height - reach_of_boxes(node, plane.direction[step.side]));
      if (is_loose && bits(bounds <= state_.limit()) != 0)
        bounds = max(bounds, loose_bounds(kept_side, step.kept, node));
      const Lanes keys =
          is_loose ? bounds : bounds + scales_[kept_side](rough_distance(pair), 0.0F);
      stack.push(used_lanes(node) & bits(bounds <= state_.limit()), bounds, keys,
                 [&](int lane) GRAZE_LAMBDA { return step.with_child(lane); });
    });
  }

  /// The box of a few large triangles may hold the whole of the other mesh, as a room does a robot.
  template <class Node>
  HWY_NOINLINE Lanes loose_bounds(unsigned side, BoxIndex box, const Node& node) const {
    const Leaf leaf = trees_.leaf(side, box);
    return scales_[side](LooseTriangles(leaf, trees_.frame(side)).distance_bound(leaf.lanes, node),
                         0.0F);
  }

  HWY_NOINLINE void test_leaves(const Step& step) {
    const unsigned side = step.side;
    const Leaf rows = trees_.leaf(side, step.opened);
    const Leaf lanes = trees_.leaf(1 - side, step.kept);
    const PartingPlane& plane = state_.plane(0);
    const Lanes row_heights = plane.offset - reach_of_triangles(rows, plane.direction[side]);
    const Lanes lane_reach = reach_of_triangles(lanes, plane.direction[1 - side]);
    const Lanes plane_bounds = row_heights - greatest(lane_reach);
    if (bits(plane_bounds <= state_.limit()) == 0) return;

    const MovedLeaf moved(rows, trees_.frame(side), lanes);
    const float slack = 2 * moved.slack;
    const TriangleLanes in_box = along_axes(lanes.box.axes, load(moved.corners));
    const VectorLanes half = broadcast(lanes.box.half);
    const Lanes to_box = max(distance_bound(in_box, half), plane_distance_bound(in_box, half));
    const Lanes row_bounds = max(plane_bounds, scales_[side](to_box, slack));
    count(counts_, std::popcount(rows.lanes), 0);
    if (bits(row_bounds <= state_.limit()) == 0) return;

    const TriangleLanes b = load(lanes.packet->corners);
    const VectorLanes normal_b = unit_normal(b);
    const VectorLanes centroid_b = centroid(b);
    alignas(32) float row_normals[3][lane_count];
    store(unit_normal(load(moved.corners)), row_normals);
    const LaneValues row_height(row_heights);
    visit_nearest_first(rows.lanes, row_bounds, state_, [&](int row) GRAZE_LAMBDA {
      count(counts_, 0, std::popcount(lanes.lanes));
      const TriangleLanes a = broadcast(moved.corners, row);
      const VectorLanes between = centroid_b - centroid(a);
      Lanes gap = max(max(gap_along(normal_b, a, b), gap_along(broadcast(row_normals, row), a, b)),
                      gap_along(between, a, b) / length_above(between));
      const Lanes height = row_height[row] - lane_reach;
      if ((lanes.lanes & bits(max(height, scales_[side](gap, slack)) <= state_.limit())) == 0)
        return;

      const VectorLanes nearest = between_nearest_edges(a, b);
      gap = max(gap, gap_along(nearest, a, b) / length_above(nearest));
      visit_nearest_first(lanes.lanes, max(height, scales_[side](gap, slack)), state_,
                          [&](int lane) GRAZE_LAMBDA {
                            const std::uint32_t triangles[2] = {rows.packet->triangle[row],
                                                                lanes.packet->triangle[lane]};
                            sink_.take(triangles[side], triangles[1 - side]);
                          });
    });
  }

  const std::array<RelativeFrame, 2>& frames_;
  TreePair<boxes> trees_;
  BoundScale scales_[2];  // By the side that is moved.
  const SearchState& state_;
  NearestSink& sink_;
  WalkCounts* counts_;
};

/// A convex shape's box in a tree's frame.
class ShapeBox {
 public:
  ShapeBox(const RoundedBox& shape, const PlacedTree& tree, const SearchState& state)
      : exact_(first_relative_frame(shape.frame, shape.placement, tree.tree.frame, tree.placement)),
        frame_(exact_),
        scale_(exact_, state),
        rounding_(static_cast<float>(std::min(shape.rounding / exact_.unit, 0x1p60)) *
                  (1 + 4 * float_epsilon)) {
    AabbNode node{};
    for (int i = 0; i < 3; ++i) {
      node.half[i][0] = static_cast<float>(shape.frame.bounds_half[i] * shape.frame.inverse_scale);
    }
    frame_.move_center_and_size(node, 0, box_);
  }

  template <class Node>
  GRAZE_INLINE Lanes bounds(const Node& node, Lanes& center_distance) const {
    const BoxPair<Lanes> pair = box_pairs(box_, frame_.model_axes(), node);
    center_distance = scale_(length_above(away_from_box(pair.center_b(), pair.half_a())), 0.0F);
    return scale_(distance_bound(pair), box_slack(exact_, pair, box_) + rounding_);
  }

  GRAZE_INLINE Lanes bounds(const Leaf& leaf) const {
    const VectorLanes offset = broadcast(leaf.box.center) - broadcast(box_.center);
    const TriangleLanes corners = load(leaf.packet->corners);
    const TriangleLanes in_box = along_axes(
        frame_.model_axes(), {{corners[0] + offset, corners[1] + offset, corners[2] + offset}});
    const VectorLanes half = broadcast(box_.half);
    const float size = box_.size + leaf.box.half[0] + leaf.box.half[1] + leaf.box.half[2];
    return scale_(max(distance_bound(in_box, half), plane_distance_bound(in_box, half)),
                  exact_.box_slack + exact_.size_slack * size + rounding_);
  }

 private:
  RelativeFrame exact_;
  FloatFrame frame_;
  BoundScale scale_;
  float rounding_;
  MovedBox box_;
};

template <class Node>
class ShapeSearch {
 public:
  ShapeSearch(const ShapeBox* box, const Node* nodes, const Packet* packets,
              const SearchState& state, NearestSink& sink, WalkCounts* counts)
      : box_(box), nodes_(nodes), packets_(packets), state_(state), sink_(sink), counts_(counts) {}

  void run() {
    NearestStack<BoxIndex> stack(0);
    for (BoxIndex index = 0; stack.pop(state_.limit(), index);) {
      const Node& parent = nodes_[index / lane_count];
      const Child child = parent.child[index % lane_count];
      const int before = stack.size();
      if (child.is_leaf()) {
        test_leaf({box_in_lane(parent, index % lane_count), &packets_[child.packet()],
                   child.triangle_lanes()});
      } else {
        open_node(child.node(), stack);
      }
      if (stack.size() == before) stack.restart_from_best(state_.limit());
    }
  }

 private:
  GRAZE_INLINE void open_node(std::uint32_t index, NearestStack<BoxIndex>& stack) {
    const Node& node = nodes_[index];
    count(counts_, std::popcount(used_lanes(node)), 0);
    Lanes bounds = height_above_planes(
        [&](const Float3& direction) GRAZE_LAMBDA { return reach_of_boxes(node, direction); });
    Lanes center_distance = 0.0F;
    if (box_ != nullptr) bounds = max(bounds, box_->bounds(node, center_distance));
    stack.push(used_lanes(node) & bits(bounds <= state_.limit()), bounds, bounds + center_distance,
               [&](int lane) GRAZE_LAMBDA { return index * lane_count + lane; });
  }

  template <class Reach>
  GRAZE_INLINE Lanes height_above_planes(const Reach& reach) const {
    const PartingPlane& first = state_.plane(0);
    const PartingPlane& second = state_.plane(1);
    return max(first.offset - reach(first.direction[1]),
               second.offset - reach(second.direction[1]));
  }

  void test_leaf(const Leaf& leaf) {
    count(counts_, 0, std::popcount(leaf.lanes));
    const auto heights = [&]() GRAZE_LAMBDA {
      return height_above_planes([&](const Float3& direction)
                                     GRAZE_LAMBDA { return reach_of_triangles(leaf, direction); });
    };
    Lanes bounds = heights();
    if (bits(bounds <= state_.limit()) == 0) return;
    if (box_ != nullptr) bounds = max(bounds, box_->bounds(leaf));
    visit_nearest_first(leaf.lanes, bounds, state_, [&](int lane) GRAZE_LAMBDA {
      // The last triangle that was measured left a plane that often rules out its neighbours.
      if (LaneValues(heights())[lane] <= state_.limit())
        sink_.take(no_index, leaf.packet->triangle[lane]);
    });
  }

  const ShapeBox* box_;
  const Node* nodes_;
  const Packet* packets_;
  const SearchState& state_;
  NearestSink& sink_;
  WalkCounts* counts_;
};

}  // namespace

void search_tree_pair(const Tree& a, const Tree& b, const std::array<RelativeFrame, 2>& frames,
                      const SearchState& state, NearestSink& sink, WalkCounts* counts) {
  if constexpr (has_walks_by_box_type) {
    if (a.is_oriented() && b.is_oriented())
      return TreePairSearch<Boxes::obb>(a, b, frames, state, sink, counts).run();
    if (!a.is_oriented() && !b.is_oriented())
      return TreePairSearch<Boxes::aabb>(a, b, frames, state, sink, counts).run();
  }
  TreePairSearch<Boxes::any>(a, b, frames, state, sink, counts).run();
}

void search_tree(const RoundedBox* shape, const PlacedTree& placed, const SearchState& state,
                 NearestSink& sink, WalkCounts* counts) {
  const Tree& tree = placed.tree;
  const auto run = [&](const ShapeBox* box) HWY_ATTR {
    if (tree.is_oriented()) {
      ShapeSearch(box, tree.obb_nodes.data(), tree.packets.data(), state, sink, counts).run();
    } else {
      ShapeSearch(box, tree.aabb_nodes.data(), tree.packets.data(), state, sink, counts).run();
    }
  };
  if (shape == nullptr) return run(nullptr);
  const ShapeBox box(*shape, placed, state);
  run(&box);
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(search_tree_pair);
HWY_EXPORT(search_tree);

void search_nearest(const Tree& a, const Tree& b, const std::array<RelativeFrame, 2>& frames,
                    const SearchState& state, NearestSink& sink, WalkCounts* counts) {
  HWY_DYNAMIC_DISPATCH(search_tree_pair)(a, b, frames, state, sink, counts);
}

void search_nearest(const RoundedBox* shape, const PlacedTree& tree, const SearchState& state,
                    NearestSink& sink, WalkCounts* counts) {
  HWY_DYNAMIC_DISPATCH(search_tree)(shape, tree, state, sink, counts);
}

}  // namespace graze::detail
#endif
