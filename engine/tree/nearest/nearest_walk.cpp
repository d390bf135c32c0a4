#include <algorithm>
#include <bit>

#include "tree/nearest/nearest_stack.hpp"
#include "tree/nearest/nearest_tests.hpp"
#include "tree/nearest/pair_search.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

/// Calls `visit(lane)` from the least bound upwards, while bounds stay within the moving limit.
template <class Visit>
GRAZE_INLINE void visit_nearest_first(unsigned lanes, const Lanes& bounds, const SearchState& state,
                                      const Visit& visit) {
  const LaneValues values(bounds);
  for (unsigned near = 0; (near = lanes & bits(bounds <= state.limit())) != 0;) {
    int nearest = first_lane(near);
    while ((near &= near - 1) != 0)
      nearest = values[first_lane(near)] < values[nearest] ? first_lane(near) : nearest;
    lanes &= ~(1U << nearest);
    visit(nearest);
  }
}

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
    add_tests(counts_, std::popcount(used_lanes(node)), 0);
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
    add_tests(counts_, 0, std::popcount(leaf.lanes));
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

/// Calls `search` with the tests that are compiled for these trees' boxes.
template <class Search>
GRAZE_INLINE auto with_nearest_tests(const Tree& a, const Tree& b,
                                     const std::array<RelativeFrame, 2>& frames,
                                     const SearchState& state, NearestSink& sink,
                                     WalkCounts* counts, const Search& search) {
  if constexpr (has_walks_by_box_type) {
    if (a.is_oriented() && b.is_oriented())
      return search(NearestTests<Boxes::obb>(a, b, frames, state, sink, counts));
    if (!a.is_oriented() && !b.is_oriented())
      return search(NearestTests<Boxes::aabb>(a, b, frames, state, sink, counts));
  }
  return search(NearestTests<Boxes::any>(a, b, frames, state, sink, counts));
}

}  // namespace

std::size_t search_tree_pair(const Tree& a, const Tree& b,
                             const std::array<RelativeFrame, 2>& frames, const SearchState& state,
                             NearestSink& sink, WalkCounts* counts) {
  return with_nearest_tests(a, b, frames, state, sink, counts, [](const auto& tests) HWY_ATTR {
    return SearchFromRoots(tests).run();
  });
}

void search_pair_front(const Tree& a, const Tree& b, const std::array<RelativeFrame, 2>& frames,
                       const SearchState& state, NearestSink& sink, SearchFront& front) {
  with_nearest_tests(a, b, frames, state, sink, nullptr,
                     [&](const auto& tests) HWY_ATTR { SearchFromFront(tests, front).run(); });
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
HWY_EXPORT(search_pair_front);
HWY_EXPORT(search_tree);

void search_front(const Tree& a, const Tree& b, const std::array<RelativeFrame, 2>& frames,
                  const SearchState& state, NearestSink& sink, SearchFront& front) {
  HWY_DYNAMIC_DISPATCH(search_pair_front)(a, b, frames, state, sink, front);
}

std::size_t search_nearest(const Tree& a, const Tree& b, const std::array<RelativeFrame, 2>& frames,
                           const SearchState& state, NearestSink& sink, WalkCounts* counts) {
  return HWY_DYNAMIC_DISPATCH(search_tree_pair)(a, b, frames, state, sink, counts);
}

void search_nearest(const RoundedBox* shape, const PlacedTree& tree, const SearchState& state,
                    NearestSink& sink, WalkCounts* counts) {
  HWY_DYNAMIC_DISPATCH(search_tree)(shape, tree, state, sink, counts);
}

}  // namespace graze::detail
#endif
