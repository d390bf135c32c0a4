#include "tree/overlap/path_walk.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>

#include "base/direction.hpp"
#include "tree/overlap/leaf_overlap.hpp"
#include "tree/overlap/step_stack.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// A leaf is opened against a node only if it is much larger.
constexpr float path_leaf_weight = 0.6F;

/// For each pose, first the one tree in the other's frame, and then the reverse.
using PathFrames = std::span<const std::array<RelativeFrame, 2>>;

Point moved_by(const RelativeFrame& frame, const Point& x) {
  return frame.scale * times(frame.rotation, x) + frame.translation;
}

Point as_point(const Float3& v) { return {v[0], v[1], v[2]}; }

Float3 as_float3(const Point& p) {
  return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

/// How far the points of one tree are at some pose from where they are at the first, as seen from
/// the other tree and in their own frame.
struct Displacement {
  Displacement(PathFrames frames, std::size_t pose, unsigned side) {
    const RelativeFrame& out = frames[pose][side];
    const RelativeFrame& back = frames[0][1 - side];
    for (int i = 0; i < 3; ++i)
      rows[i] = transposed_times(out.rotation, back.rotation[i]) - identity_placement.rotation[i];
    shift = moved_by(back, out.translation);
  }

  Point at(const Point& x) const { return times(rows, x) + shift; }
  double norm() const { return std::sqrt(squared(rows[0]) + squared(rows[1]) + squared(rows[2])); }

  Matrix rows;
  Point shift;
};

/// The boxes of a node, grown to hold all the places that they pass.
struct alignas(32) SweptNode {
  static constexpr bool is_oriented = true;
  float center[3][lane_count];
  float half[3][lane_count];
  const float (&axes)[3][3][lane_count];
};

/// The path of one tree's points: a chord, and a bound on how far they leave it.
class Sweep {
 public:
  /// Only points that meet the box `of_b`, in the second tree's frame, matter.
  Sweep(PathFrames frames, unsigned side, const FloatBox& of_b) {
    const std::size_t last = frames.size() - 1;
    if (last == 0) return;
    const Displacement whole(frames, last, side);
    const double radius = length(as_point(of_b.half)) * (side == 0 ? frames[0][1].scale : 1);
    double bend = 0;
    for (std::size_t pose = 1; pose < last; ++pose) {
      Displacement own(frames, pose, side);
      const double share = static_cast<double>(pose) / static_cast<double>(last);
      for (int i = 0; i < 3; ++i) own.rows[i] = own.rows[i] - share * whole.rows[i];
      own.shift = own.shift - share * whole.shift;
      const Point center = as_point(of_b.center);
      bend = std::max(bend, length(own.at(side == 0 ? moved_by(frames[pose][1], center) : center)) +
                                own.norm() * radius);
    }
    for (int i = 0; i < 3; ++i) half_rows_[i] = as_float3(0.5 * whole.rows[i]);
    half_shift_ = as_float3(0.5 * whole.shift);
    // A turn moves the two axes across it alike.
    turn_ = static_cast<float>(0.71 * whole.norm());
    bend_ = static_cast<float>(bend + 16 * float_epsilon * (1 + norm1(whole.shift))) +
            frames[last][1 - side].point_slack;
  }

  GRAZE_INLINE void sweep(const ObbNode& node, SweptNode& swept) const {
    const VectorLanes center = load(node.center);
    const VectorLanes half = load(node.half);
    VectorLanes way;
    for (int i = 0; i < 3; ++i)
      way[i] = plus_dot(Lanes(half_shift_[i]), broadcast(half_rows_[i]), center);
    const Lanes spread = plus_product(bend_, turn_, sum(half));
    store(center + way, swept.center);
    store(half + abs(along_box_axes(node, way)) + VectorLanes{{spread, spread, spread}},
          swept.half);
  }

  /// The longest chord of a point in a ball. It is the same on every instruction set.
  GRAZE_INLINE float travel(const Float3& center, float radius) const {
    Float3 way;
    for (int i = 0; i < 3; ++i) {
      const Float3& row = half_rows_[i];
      way[i] = half_shift_[i] + row[0] * center[0] + row[1] * center[1] + row[2] * center[2];
    }
    return 2 * std::sqrt(squared_norm(way)) + turn_ * radius;
  }

 private:
  std::array<Float3, 3> half_rows_{};
  Float3 half_shift_{};
  float turn_ = 0, bend_ = 0;
};

/// Heights along the normal of a `NearPlace`, in the first tree's frame.
struct Heights {
  GRAZE_INLINE void set(const Point& unit_normal, PathFrames frames) {
    const Point normal = as_point(gradients[0] = as_float3(unit_normal));
    const auto gradient_at = [&](const RelativeFrame& frame) {
      return frame.scale * transposed_times(frame.rotation, normal);
    };
    const RelativeFrame& first = frames[0][1];
    const Point gradient = gradient_at(first);
    gradients[1] = as_float3(gradient);
    for (std::size_t pose = 0; pose < frames.size(); ++pose) {
      const RelativeFrame& frame = frames[pose][1];
      const Point change = gradient_at(frame) - gradient;
      for (int i = 0; i < 3; ++i) changes[i][pose] = static_cast<float>(change[i]);
      turns.values[pose] = static_cast<float>(length(change));
      offsets.values[pose] = static_cast<float>(dot(normal, frame.translation) - frame.box_slack -
                                                64 * float_epsilon * (1 + frame.scale));
    }
    const auto copy_first = [&](float* values) {
      std::fill(values + frames.size(), values + lane_count, values[0]);
    };
    for (float* values : {changes[0], changes[1], changes[2], turns.values, offsets.values})
      copy_first(values);
  }

  /// Of each corner of a leaf's triangles, at the first pose and without its offset.
  GRAZE_INLINE VectorLanes of_corners(unsigned side, const Float3& center,
                                      const Packet& packet) const {
    const VectorLanes gradient = broadcast(gradients[side]);
    const Lanes start = dot(gradient, broadcast(center));
    VectorLanes heights;
    for (int i = 0; i < 3; ++i) heights[i] = plus_dot(start, gradient, load(packet.corners[i]));
    return heights;
  }

  /// The least that each pose adds to that, within a ball of the second tree.
  GRAZE_INLINE Lanes rises(const Float3& center, float radius) const {
    return minus_product(plus_dot(load(offsets.values), load(changes), broadcast(center)), radius,
                         load(turns.values));
  }

  Float3 gradients[2];  // By side.
  alignas(32) float changes[3][lane_count];
  LaneValues turns, offsets;
};

using ObbPair = TreePair<Boxes::obb>;

/// Pairs of leaves that wait to be tested together, at the poses where they might cross.
class PathLeaves {
 public:
  PathLeaves(const Tree& first, const ObbPair& trees, PathFrames frames, const Sweep& sweep,
             const PathQuery& query, PathSink sink)
      : trees_(trees),
        sweep_(sweep),
        sink_(sink),
        poses_((1U << frames.size()) - 1),
        place_count_(query.places.size()),
        most_travel_(static_cast<float>(static_cast<double>(frames.size() - 1) * query.spacing /
                                        frames[0][0].unit)) {
    for (std::size_t pose = 0; pose < frames.size(); ++pose) {
      for (int side = 0; side < 2; ++side)
        new (&frames_[pose][side].frame) FloatFrame(frames[pose][side]);
    }
    for (std::size_t i = 0; i < place_count_; ++i) {
      heights_[i].set(query.places[i].normal, frames);
      points_[i] = as_float3(first.frame.normalised(query.places[i].point));
    }
  }

  /// Some `rows` of a leaf of `side`, and a leaf of the other.
  GRAZE_INLINE void add(unsigned side, BoxIndex row_box, unsigned rows, BoxIndex lane_box) {
    prefetch(trees_.packet(side, trees_.child(side, row_box)));
    prefetch(trees_.packet(1 - side, trees_.child(1 - side, lane_box)));
    Waiting& added = waiting_[size_++];
    added.side = side;
    added.boxes[side] = row_box;
    added.boxes[1 - side] = lane_box;
    added.lanes[side] = rows;
    added.lanes[1 - side] = all_lanes;
    if (size_ == batch_size) flush();
  }

  HWY_NOINLINE void flush() {
    const unsigned size = std::exchange(size_, 0);
    LaneList tests;
    for (unsigned i = 0; i < size; ++i) tests.add(i, poses_for(waiting_[i]));
    for (std::span<const std::uint8_t> left(tests.begin(), tests.end()); !left.empty();) {
      const std::size_t count = std::min<std::size_t>(left.size(), batch_size);
      test(left.first(count));
      left = left.subspan(count);
    }
  }

 private:
  struct Waiting {
    unsigned side;  // Of the rows.
    BoxIndex boxes[2];
    unsigned lanes[2];
  };

  /// `std::optional` would build the frame without the instruction set.
  union FrameSlot {
    FrameSlot() {}  // NOLINT(modernize-use-equals-default)
    FloatFrame frame;
  };

  /// Also drops the triangles that no such pose needs.
  GRAZE_INLINE unsigned poses_for(Waiting& pair) const {
    const FloatBox of_b = trees_.box(1, pair.boxes[1]);
    const float radius = std::sqrt(squared_norm(of_b.half));
    unsigned poses = poses_;
    // Strides are powers of two, so neighbouring leaves share the poses of the slower.
    const float travel = sweep_.travel(of_b.center, radius);
    poses &= (2 * travel <= most_travel_ ? 0x55U : all_lanes) &
             (4 * travel <= most_travel_ ? 0x11U : all_lanes) &
             (8 * travel <= most_travel_ ? 0x01U : all_lanes);
    if (place_count_ == 0) return poses;

    const Float3 center = trees_.box(0, pair.boxes[0]).center;
    const Heights& heights = heights_[place_near(center)];
    const auto packet_of = [&](unsigned side) GRAZE_LAMBDA -> const Packet& {
      return trees_.packet(side, trees_.child(side, pair.boxes[side]));
    };
    const Lanes tops = greatest_of(heights.of_corners(0, center, packet_of(0)));
    const Lanes bottoms = least_of(heights.of_corners(1, of_b.center, packet_of(1)));
    const Lanes rises = heights.rises(of_b.center, radius);
    const Lanes top = greatest(tops);
    const Lanes bottom = least(bottoms);
    const Lanes least_rise = least(rises);
    pair.lanes[0] &= bits(bottom + least_rise <= tops);
    pair.lanes[1] &= bits(bottoms + least_rise <= top);
    return poses & bits(bottom + rises <= top);
  }

  GRAZE_INLINE std::size_t place_near(const Float3& point) const {
    std::size_t nearest = 0;
    float least_square = 0x1p100F;
    for (std::size_t i = 0; i < place_count_ && place_count_ > 1; ++i) {
      const Float3& own = points_[i];
      const float square = squared_norm({own[0] - point[0], own[1] - point[1], own[2] - point[2]});
      nearest = square < least_square ? i : nearest;
      least_square = std::min(least_square, square);
    }
    return nearest;
  }

  /// Each of `tests` is a pair and a pose, as `LaneList` has them.
  GRAZE_INLINE void test(std::span<const std::uint8_t> tests) {
    LeafPair pairs[batch_size];
    const auto frame_of = [&](std::size_t i) GRAZE_LAMBDA -> const FloatFrame& {
      return frames_[tests[i] % lane_count][waiting_[tests[i] / lane_count].side].frame;
    };
    for (std::size_t i = 0; i < tests.size(); ++i) {
      const auto& [side, boxes, lanes] = waiting_[tests[i] / lane_count];
      Leaf rows = trees_.leaf(side, boxes[side]);
      rows.lanes &= lanes[side];
      pairs[i].locate(side, rows, frame_of(i), trees_.leaf(1 - side, boxes[1 - side]));
    }
    LaneList rows;
    unsigned reaching = 0;
    for (unsigned i = 0; i < tests.size(); ++i) {
      const auto& [side, boxes, lanes] = waiting_[tests[i] / lane_count];
      pairs[i].move_rows(frame_of(i), trees_.box(1 - side, boxes[1 - side]));
      rows.add(i, pairs[i].rows());
      reaching |= (pairs[i].rows() != 0 ? 1U : 0U) << i;
    }
    for (unsigned left = reaching; left != 0; left &= left - 1) pairs[first_lane(left)].prepare();
    for (const unsigned row : rows) pairs[row / lane_count].test_row(row % lane_count);
    for (; reaching != 0; reaching &= reaching - 1) {
      const int pose = tests[first_lane(reaching)] % lane_count;
      const LeafHits hits = pairs[first_lane(reaching)].hits();
      if ((hits.crossing | hits.unsure) != 0 && sink_(pose, hits)) poses_ &= (2U << pose) - 1;
    }
  }

  const ObbPair& trees_;
  const Sweep& sweep_;  // Of the second tree.
  PathSink sink_;
  unsigned poses_;
  std::size_t place_count_;
  float most_travel_;  // Along the whole path, if it is the spacing from pose to pose.
  FrameSlot frames_[PathQuery::most_poses][2];
  Heights heights_[PathQuery::most_places];
  Float3 points_[PathQuery::most_places];
  Waiting waiting_[batch_size];
  unsigned size_ = 0;
};

class PathWalk {
 public:
  PathWalk(const Tree& a, const Tree& b, PathFrames frames, const PathQuery& query, PathSink sink)
      : trees_({&a, &b}, frames[0]),
        is_swept_(frames.size() > 1),
        sweeps_{{frames, 0, trees_.box(1, 0)}, {frames, 1, trees_.box(1, 0)}},
        leaves_(a, trees_, frames, sweeps_[1], query, sink) {}

  void run() {
    NodeSteps stack;
    if (const Step roots = trees_.plan({0, 0}, path_leaf_weight); roots.child.is_leaf()) {
      open_leaf(roots);
    } else {
      stack.push(roots);
    }
    while (stack.size() > 0) {
      const Batch batch(stack, trees_);
      unsigned lanes[batch_size];
      unsigned overlapping = 0;
      for (int i = 0; i < batch.size; ++i) {
        lanes[i] = children_near(batch.steps[i], batch.kept[i]);
        overlapping |= (lanes[i] != 0 ? 1U : 0U) << i;
      }
      StepStack<most_steps_of_a_batch> leaf_steps;
      for (; overlapping != 0; overlapping &= overlapping - 1) {
        const int i = first_lane(overlapping);
        const ChildSteps children(trees_, batch.steps[i], batch.kept[i], path_leaf_weight);
        stack.push(children, lanes[i] & ~children.leaf_steps(lanes[i]));
        leaf_steps.push(children, children.leaf_steps(lanes[i]));
      }
      while (leaf_steps.size() > 0) open_leaf(leaf_steps.pop(trees_));
    }
    leaves_.flush();
  }

 private:
  GRAZE_INLINE const ObbNode& node_at(unsigned side, std::uint32_t index) const {
    return *trees_.with_node(side, index, [](const ObbNode& node) GRAZE_LAMBDA { return &node; });
  }

  template <class Node>
  GRAZE_INLINE unsigned boxes_near(const Node& node, unsigned side, const MovedBox& kept) const {
    const BoxPair<Lanes> pair = box_pairs(kept, kept.axes, node);
    return bits(max(widest_kept_face_gap(pair), widest_other_useful_gap<Node>(pair)) <=
                box_slack(trees_.frame(1 - side).exact(), pair, kept));
  }

  GRAZE_INLINE unsigned children_near(const Step& step, const MovedBox& kept) const {
    const ObbNode& node = node_at(step.side, step.child.node());
    if (!is_swept_) return boxes_near(node, step.side, kept);
    SweptNode swept{{}, {}, node.axes};
    sweeps_[step.side].sweep(node, swept);
    return boxes_near(swept, step.side, kept);
  }

  GRAZE_INLINE void open_leaf(const Step& step) {
    const Child other = trees_.child(1 - step.side, step.kept);
    if (other.is_leaf()) return leaves_.add(step.side, step.opened, all_lanes, step.kept);
    open_large_leaf(step, other.node());
  }

  /// A few large triangles go down the other tree themselves.
  HWY_NOINLINE void open_large_leaf(const Step& step, std::uint32_t node) {
    const Leaf leaf = trees_.leaf(step.side, step.opened);
    const LooseCorners corners(leaf, trees_.frame(step.side));
    const unsigned rows =
        is_swept_ ? all_lanes : corners.rows_that_reach(trees_.box(1 - step.side, step.kept));
    if (rows != 0) descend(step, LooseTriangles(corners), rows & leaf.lanes, node);
  }

  void descend(const Step& leaf, const LooseTriangles& triangles, unsigned rows,
               std::uint32_t index) {
    const unsigned side = 1 - leaf.side;
    const ObbNode& node = node_at(side, index);
    SweptNode swept{{}, {}, node.axes};
    sweeps_[side].sweep(node, swept);
    PairBits overlaps = 0;
    unsigned lanes = 0;
    for (; rows != 0; rows &= rows - 1) {
      const unsigned found = triangles.overlapping_boxes(first_lane(rows), swept);
      overlaps |= PairBits{found} << (first_lane(rows) * lane_count);
      lanes |= found;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = first_lane(lanes);
      if (node.child[lane].is_leaf()) {
        leaves_.add(leaf.side, leaf.opened, rows_of_lane(overlaps, lane),
                    index * lane_count + lane);
      } else {
        descend(leaf, triangles, rows_of_lane(overlaps, lane), node.child[lane].node());
      }
    }
  }

  ObbPair trees_;  // At the first pose.
  bool is_swept_;
  Sweep sweeps_[2];
  PathLeaves leaves_;
};

}  // namespace

void run_path_walk(const Tree& a, const Tree& b, const PathQuery& query, PathSink sink) {
  std::array<RelativeFrame, 2> frames[PathQuery::most_poses];
  std::size_t count = 0;
  do {
    frames[count] = relative_frames(a.frame, identity_placement, b.frame, query.poses[count]);
  } while (++count < query.poses.size());
  PathWalk(a, b, {frames, count}, query, sink).run();
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(run_path_walk);

void walk_path(const Tree& a, const Tree& b, const PathQuery& query, PathSink sink) {
  HWY_DYNAMIC_DISPATCH(run_path_walk)(a, b, query, sink);
}

}  // namespace graze::detail
#endif
