#include <algorithm>
#include <bit>

#include "tree/earliest/earliest_first.hpp"
#include "tree/earliest/straight_sweep.hpp"
#include "tree/earliest/time_stack.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

template <class Function>
GRAZE_INLINE auto with_node(const Tree& tree, std::uint32_t node, const Function& function) {
  return tree.is_oriented() ? function(tree.obb_nodes[node]) : function(tree.aabb_nodes[node]);
}

/// A box of a tree, and what it holds.
struct Branch {
  GRAZE_INLINE Branch(const Tree& owner, BoxIndex index) : tree(owner) {
    with_node(tree, index / lane_count, [&](const auto& node) GRAZE_LAMBDA {
      box = box_in_lane(node, index % lane_count);
      child = node.child[index % lane_count];
    });
  }

  double size() const { return tree.frame.scale * (box.half[0] + box.half[1] + box.half[2]); }
  Extent extent() const { return extent_of(box, tree.frame); }
  Leaf leaf() const { return {box, &tree.packets[child.packet()], child.triangle_lanes()}; }
  BoxIndex box_of(int lane) const { return child.node() * lane_count + lane; }

  /// The boxes or the triangles that it holds.
  GRAZE_INLINE unsigned lanes() const {
    if (child.is_leaf()) return child.triangle_lanes();
    return with_node(tree, child.node(),
                     [](const auto& node) GRAZE_LAMBDA { return used_lanes(node); });
  }

  GRAZE_INLINE void narrow_by_box(Windows& windows, const StraightSweep& sweep) const {
    const std::optional<SlidingBox> other = sweep.box(tree.frame);
    if (!other) return;
    with_node(tree, child.node(),
              [&](const auto& node) GRAZE_LAMBDA { narrow(windows, *other, node); });
  }

  HWY_NOINLINE void narrow_by_wall(Windows& windows, const StraightSweep& sweep,
                                   const Wall& wall) const {
    const std::optional<WallHeights> heights = sweep.heights(wall, tree.frame);
    if (!heights) return;
    const auto gap = [&](int end) GRAZE_LAMBDA {
      const Float3& direction = heights->direction[end];
      if (child.is_leaf()) return heights->height[end] - reach_of_triangles(leaf(), direction);
      return with_node(tree, child.node(), [&](const auto& node) GRAZE_LAMBDA {
        return heights->height[end] - reach_of_boxes(node, direction);
      });
    };
    windows.keep_closed(gap(0), gap(1));
  }

  const Tree& tree;
  FloatBox box;
  Child child;
};

/// Sends a convex shape down a tree, as side 0 of the sink. A box that is larger than
/// the shape is best taken as still, and a smaller one as moving past the shape's walls.
HWY_NOINLINE void walk_enclosure(const Enclosure& shape, const MovingTree& moving, BoxIndex root,
                                 const TimeSpan& whole, const EarliestState& state,
                                 EarliestSink& sink) {
  TimeStack<BoxIndex> stack(root, whole, shape.path, moving.path);
  for (TimeStack<BoxIndex>::Item item; stack.pop(state.limit, item);) {
    if (!item.span.skip_to(sink.clear_until(0, item.boxes))) continue;
    const Branch branch(moving.tree, item.boxes);
    const StraightSweep::Middle middle(shape.path, moving.path, item.span);
    const StraightSweep past_walls(middle, 1, branch.extent(), state.clearance);
    Windows windows;
    const auto narrow_by_recent_walls = [&]() GRAZE_LAMBDA {
      for (const std::optional<Wall>& wall : state.recent_walls) {
        if (wall) branch.narrow_by_wall(windows, past_walls, *wall);
      }
    };

    unsigned lanes = branch.lanes();
    double error = shape.wall_count > 0 ? 0 : std::numeric_limits<double>::infinity();
    narrow_by_recent_walls();
    for (int i = 0; i < shape.wall_count && (lanes & windows.open_lanes()) != 0; ++i) {
      branch.narrow_by_wall(windows, past_walls, shape.walls[i]);
      error = std::max(error, past_walls.stray(shape.walls[i]));
    }
    if ((lanes & windows.open_lanes()) == 0) continue;
    if (shape.box) {
      const StraightSweep sliding(middle, 0, *shape.box, state.clearance + shape.rounding);
      if (!branch.child.is_leaf()) branch.narrow_by_box(windows, sliding);
      error = std::min(error, sliding.growth());
    }
    if (error > branch.size() && stack.shorten(item, lanes, windows)) continue;

    if (!branch.child.is_leaf()) {
      stack.push(item.span, lanes, windows, [&](int lane) { return branch.box_of(lane); });
      continue;
    }
    for (LaneTime next; take_earliest(lanes, windows, item.span, state.limit, next);) {
      sink.take(no_index, branch.leaf().packet->triangle[next.lane], next.span);
      narrow_by_recent_walls();
    }
  }
}

void take_from(EarliestSink& sink, unsigned side, std::uint32_t own, std::uint32_t other,
               const TimeSpan& span) {
  sink.take(side == 0 ? own : other, side == 0 ? other : own, span);
}

/// Lets a triangle of either tree pass as a convex shape.
class OneTriangle final : public EarliestSink {
 public:
  OneTriangle(EarliestSink& sink, unsigned side, BoxIndex leaf, std::uint32_t triangle)
      : sink_(sink), side_(side), leaf_(leaf), triangle_(triangle) {}

  void take(std::uint32_t /*a*/, std::uint32_t b, const TimeSpan& span) override {
    take_from(sink_, side_, triangle_, b, span);
  }
  double clear_until(BoxIndex /*a*/, BoxIndex b) override {
    return side_ == 0 ? sink_.clear_until(leaf_, b) : sink_.clear_until(b, leaf_);
  }

 private:
  EarliestSink& sink_;
  unsigned side_;
  BoxIndex leaf_;
  std::uint32_t triangle_;
};

class EarliestPairWalk {
 public:
  EarliestPairWalk(const MovingTree& a, const MovingTree& b, const TimeSpan& span,
                   const EarliestState& state, EarliestSink& sink)
      : sides_{a, b}, state_(state), sink_(sink), stack_({0, 0}, span, a.path, b.path) {}

  void run() {
    for (Item item; stack_.pop(state_.limit, item);) {
      if (!item.span.skip_to(sink_.clear_until(item.boxes[0], item.boxes[1]))) continue;
      const Branch branches[2] = {{sides_[0].tree, item.boxes[0]}, {sides_[1].tree, item.boxes[1]}};
      const unsigned larger = branches[1].size() > branches[0].size() ? 1 : 0;
      const Branch& large = branches[larger];
      const Branch& small = branches[1 - larger];
      if (!large.child.is_leaf()) {
        open_node(item, larger, large, small);
      } else if (small.child.is_leaf()) {
        test_leaves(item, larger, large, small);
      } else if (large.size() <= loose_ratio * small.size()) {
        open_node(item, 1 - larger, small, large);
      } else {
        send_triangles(item, larger, large.leaf());
      }
    }
  }

 private:
  using Stack = TimeStack<std::array<BoxIndex, 2>>;
  using Item = Stack::Item;

  /// A leaf this much larger than the node opposite fills its box too poorly.
  static constexpr double loose_ratio = 4;
  /// The share of the larger box by which turning may grow the other, before time is cut instead.
  static constexpr double tolerated_growth = 0.25;

  void open_node(const Item& item, unsigned side, const Branch& opened, const Branch& kept) {
    const StraightSweep::Middle middle(sides_[0].path, sides_[1].path, item.span);
    const StraightSweep sweep(middle, 1 - side, kept.extent(), state_.clearance);
    Windows windows;
    opened.narrow_by_box(windows, sweep);
    const unsigned lanes = opened.lanes();
    if (sweep.growth() > tolerated_growth * opened.size() && stack_.shorten(item, lanes, windows))
      return;
    stack_.push(item.span, lanes, windows, [&](int lane) {
      std::array<BoxIndex, 2> boxes = item.boxes;
      boxes[side] = opened.box_of(lane);
      return boxes;
    });
  }

  HWY_NOINLINE void send_triangles(const Item& item, unsigned side, const Leaf& leaf) const {
    for (int lane = 0; lane < std::popcount(leaf.lanes); ++lane) {
      OneTriangle sink(sink_, side, item.boxes[side], leaf.packet->triangle[lane]);
      walk_enclosure(enclose_triangle(leaf, lane, sides_[side]), sides_[1 - side],
                     item.boxes[1 - side], item.span, state_, sink);
    }
  }

  /// Each triangle of the moving leaf, as a row, meets all those of the still one at once.
  HWY_NOINLINE void test_leaves(const Item& item, unsigned side, const Branch& still,
                                const Branch& moving) {
    const StraightSweep::Middle middle(sides_[0].path, sides_[1].path, item.span);
    const StraightSweep sweep(middle, 1 - side, moving.extent(), state_.clearance);
    const auto slide = sweep.leaf(moving.tree.frame, still.tree.frame, still.box);
    const Packet& rows = *moving.leaf().packet;
    const Packet& columns = *still.leaf().packet;

    Windows row_windows;
    alignas(32) float ends[2][3][3][lane_count];
    if (slide) {
      const SlidingTriangles all{mapped(slide->ends[0], rows), mapped(slide->ends[1], rows)};
      for (int i = 0; i < 3; ++i) {
        const float reach = still.box.half[i] + slide->slack;
        all.narrow(row_windows, broadcast(still.box.axes[i]), -reach, reach);
      }
      store(all.first, ends[0]);
      store(all.last, ends[1]);
    }
    unsigned rows_left = moving.lanes();
    if (sweep.growth() > tolerated_growth * still.size() &&
        stack_.shorten(item, rows_left, row_windows))
      return;

    for (LaneTime row; take_earliest(rows_left, row_windows, item.span, state_.limit, row);) {
      Windows windows(LaneValues(row_windows.from)[row.lane], LaneValues(row_windows.to)[row.lane]);
      unsigned lanes = still.lanes();
      if (slide) {
        narrow(windows, {broadcast(ends[0], row.lane), broadcast(ends[1], row.lane)},
               load(columns.corners), slide->slack, lanes);
      }
      for (LaneTime next; take_earliest(lanes, windows, item.span, state_.limit, next);)
        take_from(sink_, side, columns.triangle[next.lane], rows.triangle[row.lane], next.span);
    }
  }

  std::array<MovingTree, 2> sides_;
  const EarliestState& state_;
  EarliestSink& sink_;
  Stack stack_;
};

}  // namespace

void earliest_of_trees(const MovingTree& a, const MovingTree& b, const TimeSpan& span,
                       const EarliestState& state, EarliestSink& sink) {
  EarliestPairWalk(a, b, span, state, sink).run();
}

void earliest_of_shape(const Enclosure& a, const MovingTree& b, const TimeSpan& span,
                       const EarliestState& state, EarliestSink& sink) {
  walk_enclosure(a, b, 0, span, state, sink);
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(earliest_of_trees);
HWY_EXPORT(earliest_of_shape);

void search_earliest(const MovingTree& a, const MovingTree& b, const TimeSpan& span,
                     const EarliestState& state, EarliestSink& sink) {
  HWY_DYNAMIC_DISPATCH(earliest_of_trees)(a, b, span, state, sink);
}

void search_earliest(const Enclosure& a, const MovingTree& b, const TimeSpan& span,
                     const EarliestState& state, EarliestSink& sink) {
  HWY_DYNAMIC_DISPATCH(earliest_of_shape)(a, b, span, state, sink);
}

}  // namespace graze::detail
#endif
