// The tests of a search for the nearest, whatever its order. Each gives lower bounds on distances,
// as floats of the search's state.

#if defined(GRAZE_NEAREST_TESTS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_NEAREST_TESTS_HPP
#undef GRAZE_NEAREST_TESTS_HPP
#else
#define GRAZE_NEAREST_TESTS_HPP
#endif

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "tree/lanes/distance_bounds.hpp"
#include "tree/lanes/lane_list.hpp"
#include "tree/lanes/tree_pair.hpp"
#include "tree/lanes/triangle_slabs.hpp"
#include "tree/nearest/leaf_distances.hpp"
#include "tree/overlap/step_stack.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// Orders boxes whose bounds are alike, as those of overlapping boxes are.
GRAZE_INLINE Lanes rough_distance(const BoxPair<Lanes>& pair) {
  return length_above(away_from_box(pair.center_b(), Lanes(0.5F) * pair.half_a()));
}

GRAZE_INLINE void add_tests(WalkCounts* counts, int box_tests, int triangle_tests) {
  if (counts == nullptr) return;
  counts->box_tests += box_tests;
  counts->triangle_tests += triangle_tests;
}

/// Steps that are taken together. More would be tested against a limit that one of them is about to
/// lower.
inline constexpr int nearest_batch_size = batch_size / 2;

/// So little that a leaf is opened only against a leaf: no box is under 2^-60 in its own frame, and
/// the frames differ by at most 2^24.
inline constexpr float nearest_leaf_weight = 0x1p-90F;

/// A step that opens a node. The caller fills in the first two fields.
struct OpenedNode {
  Step step;
  unsigned lanes;  // The boxes in question, from which the test drops the unused ones.

  unsigned near;  // Those of them within the limit.
  float height;   // Of the kept box, above the parting plane.
  bool is_loose;
  MovedBox kept;
  LaneValues bounds;
};

template <Boxes boxes>
class NearestTests {
 public:
  NearestTests(const Tree& a, const Tree& b, const std::array<RelativeFrame, 2>& frames,
               const SearchState& state, NearestSink& sink, WalkCounts* counts)
      : frames_(frames),
        trees_({&a, &b}, frames_),
        scales_{BoundScale(frames_[0], state), BoundScale(frames_[1], state)},
        state_(state),
        sink_(sink),
        counts_(counts) {}

  float limit() const { return state_.limit(); }
  const TreePair<boxes>& trees() const { return trees_; }

  GRAZE_INLINE Step first_step() const { return trees_.plan({0, 0}, nearest_leaf_weight); }

  GRAZE_INLINE ChildSteps children(const OpenedNode& opened) const {
    return {trees_, opened.step, opened.kept, nearest_leaf_weight};
  }

  /// Returns keys to order its boxes by.
  GRAZE_INLINE Lanes open_node(OpenedNode& opened) const {
    keep(opened);
    const Step& step = opened.step;
    return trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
      const BoxPair<Lanes> pair =
          box_pairs(opened.kept, trees_.axes(1 - step.side, opened.kept), node);
      const Lanes rough = scales_[1 - step.side](rough_distance(pair), 0.0F);
      bound_boxes(opened, pair, node);
      return load(opened.bounds.values) + (opened.is_loose ? 0.0F : 1.0F) * rough;
    });
  }

  /// These do not wait for each other.
  HWY_NOINLINE void open_nodes(std::span<OpenedNode> nodes) const {
    for (OpenedNode& opened : nodes) {
      trees_.prefetch_node(opened.step.side, opened.step.child.node());
      keep(opened);
    }
    for (OpenedNode& opened : nodes) {
      const Step& step = opened.step;
      trees_.with_node(step.side, step.child.node(), [&](const auto& node) GRAZE_LAMBDA {
        bound_boxes(opened, box_pairs(opened.kept, trees_.axes(1 - step.side, opened.kept), node),
                    node);
      });
    }
  }

  GRAZE_INLINE void prefetch_leaves(const Step& step) const {
    prefetch(trees_.packet(step.side, step.child));
    prefetch(trees_.packet(1 - step.side, trees_.child(1 - step.side, step.kept)));
  }

  /// Offers the sink the triangles within the limit, for up to `nearest_batch_size` pairs of
  /// leaves. Each stage is one loop over all that the last left. `bounds` may be null, or gets one
  /// for each pair.
  HWY_NOINLINE void test_leaves(std::span<const Step> steps, float* bounds) const {
    LeafDistances pairs[nearest_batch_size];
    LeafDistances* near[nearest_batch_size];
    std::size_t near_count = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const Step& step = steps[i];
      pairs[i].start(step.side, trees_.leaf(step.side, step.opened),
                     trees_.leaf(1 - step.side, step.kept), state_.plane(0));
      near[near_count] = &pairs[i];
      near_count += pairs[i].rows_within(limit()) != 0 ? 1 : 0;
    }

    LaneList rows;
    for (LeafDistances* pair : std::span(near, std::exchange(near_count, 0))) {
      const Step& step = steps[pair - pairs];
      pair->test_box(trees_.leaf(step.side, step.opened), trees_.frame(step.side),
                     trees_.leaf(1 - step.side, step.kept), scales_[step.side]);
      add_tests(counts_, pair->row_count(), 0);
      const unsigned within = pair->rows_within(limit());
      rows.add(static_cast<unsigned>(pair - pairs), within);
      near[near_count] = pair;
      near_count += within != 0 ? 1 : 0;
    }
    for (LeafDistances* pair : std::span(near, near_count)) pair->prepare();

    // In rounds, so that the limit that one round finds spares the next.
    constexpr std::size_t most_candidates = 32 * lane_count;
    Candidate candidates[most_candidates + lane_count];
    for (const std::uint8_t* row = rows.begin(); row != rows.end();) {
      std::size_t size = 0;
      for (; row != rows.end() && size < most_candidates; ++row) {
        LeafDistances& pair = pairs[*row / lane_count];
        add_tests(counts_, 0, pair.triangles_in_a_row());
        LaneValues of_row;
        const unsigned lanes =
            pair.test_row(*row % lane_count, scales_[pair.side()], limit(), of_row);
        for (unsigned left = lanes; left != 0; left &= left - 1) {
          const int lane = first_lane(left);
          candidates[size++] = {of_row[lane], *row, static_cast<std::uint8_t>(lane)};
        }
      }
      if (size > 0) offer(std::span(candidates, size), pairs);
    }
    for (std::size_t i = 0; bounds != nullptr && i < steps.size(); ++i)
      bounds[i] = pairs[i].bound();
  }

 private:
  /// A row and a lane of one of a batch's pairs of leaves.
  struct Candidate {
    float bound;
    std::uint8_t pair_and_row, lane;

    unsigned pair() const { return pair_and_row / lane_count; }
    unsigned row() const { return pair_and_row % lane_count; }
  };

  /// The nearest edges give the tightest bound and the dearest, so the few candidates of each row
  /// are gathered into full lanes. While the limit falls, the nearest-looking go first.
  HWY_NOINLINE void offer(std::span<Candidate> waiting, LeafDistances* pairs) const {
    for (bool is_falling = true; !waiting.empty();) {
      const float before = limit();
      if (is_falling && waiting.size() > lane_count) bring_low_ones_forward(waiting);
      Candidate group[lane_count];
      int count = 0;
      for (; !waiting.empty() && count < lane_count; waiting = waiting.subspan(1)) {
        const Candidate& next = group[count] = waiting[0];
        pairs[next.pair()].settle(next.bound <= before ? out_of_reach : next.bound);
        count += next.bound <= before ? 1 : 0;
      }
      if (count > 0) offer_group(group, count, pairs);
      is_falling = limit() < before;
    }
  }

  /// The least of every eighth.
  static GRAZE_INLINE void bring_low_ones_forward(std::span<Candidate> waiting) {
    for (std::size_t first = 0; first < lane_count; ++first) {
      std::size_t best = first;
      float lowest = waiting[first].bound;
      for (std::size_t i = first + lane_count; i < waiting.size(); i += lane_count) {
        best = waiting[i].bound < lowest ? i : best;
        lowest = std::min(waiting[i].bound, lowest);
      }
      std::swap(waiting[first], waiting[best]);
    }
  }

  GRAZE_INLINE void offer_group(const Candidate* group, int count, LeafDistances* pairs) const {
    alignas(32) float corners[2][3][3][lane_count];
    std::array<std::uint32_t, 2> triangles[lane_count];
    for (int i = 0; i < lane_count; ++i) {
      const Candidate& next = group[std::min(i, count - 1)];
      pairs[next.pair()].copy_pair(next.row(), next.lane, corners[0], corners[1], i);
      triangles[i] = pairs[next.pair()].triangles(next.row(), next.lane);
    }
    sink_.expect(std::span(triangles, count));
    const TriangleLanes a = load(corners[0]);
    const TriangleLanes b = load(corners[1]);
    const VectorLanes nearest = between_nearest_edges(a, b);
    const LaneValues gaps(gap_along(nearest, a, b) / length_above(nearest));
    LaneValues bounds = Lanes(out_of_reach);
    for (int i = 0; i < count; ++i) {
      LeafDistances& pair = pairs[group[i].pair()];
      bounds.values[i] =
          std::max(group[i].bound, scales_[pair.side()].of_one(gaps[i], pair.slack()));
      pair.settle(bounds[i]);
    }
    const Lanes all = load(bounds.values);
    for (unsigned left = all_lanes; (left &= bits(all <= limit())) != 0;) {
      const int best = least_lane(out_of_reach_unless(left, all));
      left &= ~(1U << best);
      sink_.take(triangles[best][0], triangles[best][1]);
    }
  }

  GRAZE_INLINE void keep(OpenedNode& opened) const {
    const Step& step = opened.step;
    const unsigned side = 1 - step.side;
    trees_.move(side, step.kept, opened.kept);
    opened.is_loose = int{trees_.child(side, step.kept).is_leaf()} &
                      int{opened.kept.size > 2 * trees_.size(step.side, step.opened)};
    const PartingPlane& plane = state_.plane(0);
    opened.height = plane.offset - reach_of_box(trees_.box(side, step.kept), plane.direction[side]);
  }

  template <class Node>
  GRAZE_INLINE void bound_boxes(OpenedNode& opened, const BoxPair<Lanes>& pair,
                                const Node& node) const {
    const Step& step = opened.step;
    const unsigned side = 1 - step.side;
    const unsigned lanes = opened.lanes &= used_lanes(node);
    add_tests(counts_, std::popcount(lanes), 0);
    Lanes bounds =
        max(scales_[side](distance_bound(pair), box_slack(frames_[side], pair, opened.kept)),
            opened.height - reach_of_boxes(node, state_.plane(0).direction[step.side]));
    if (opened.is_loose && (lanes & bits(bounds <= limit())) != 0)
      bounds = max(bounds, loose_bounds(step, node));
    store(bounds, opened.bounds.values);
    opened.near = lanes & bits(bounds <= limit());
  }

  /// The box of a few large triangles may hold the whole of the other mesh, as a room does a robot.
  /// So each triangle that is near the opened box is set against the boxes within.
  template <class Node>
  HWY_NOINLINE Lanes loose_bounds(const Step& step, const Node& node) const {
    const unsigned side = 1 - step.side;
    const Leaf leaf = trees_.leaf(side, step.kept);
    const PartingPlane& plane = state_.plane(0);
    const Lanes heights = plane.offset - reach_of_triangles(leaf, plane.direction[side]);
    const Lanes reach = reach_of_boxes(node, plane.direction[step.side]);
    const LooseCorners corners(leaf, trees_.frame(side));
    const Lanes row_bounds =
        max(heights - greatest(reach),
            scales_[side](corners.distance_bound(trees_.box(step.side, step.opened)), 0.0F));
    unsigned rows = leaf.lanes & bits(row_bounds <= limit());
    Lanes nearest = least(out_of_reach_unless(leaf.lanes & ~rows, row_bounds));
    if (rows == 0) return nearest;

    const LooseTriangles triangles(corners, /*as_lengths=*/true);
    const LaneValues height(heights);
    for (; rows != 0; rows &= rows - 1) {
      const int row = first_lane(rows);
      nearest = min(nearest, max(height[row] - reach,
                                 scales_[side](triangles.row_distance_bound(row, node), 0.0F)));
    }
    return nearest;
  }

  const std::array<RelativeFrame, 2>& frames_;
  TreePair<boxes> trees_;
  BoundScale scales_[2];  // By the side that is moved.
  const SearchState& state_;
  NearestSink& sink_;
  WalkCounts* counts_;
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
