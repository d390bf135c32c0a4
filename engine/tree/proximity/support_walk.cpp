#include "tree/proximity/support_walk.hpp"

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "tree/lanes/distance_bounds.hpp"
#include "tree/overlap/leaf_overlap.hpp"
#include "tree/overlap/step_stack.hpp"
#include "tree/proximity/patch_lanes.hpp"
#include "tree/proximity/side_sieve.hpp"
#include "tree/proximity/slant_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

/// Where the path takes the points of one tree, seen from the other and in the other's frame.
class PathInFrame {
 public:
  PathInFrame(const SupportTask& task, int side) {
    const Placement& start = task.sieve.listed.trees[1].placement;
    const Tree& tree = task.sieve.listed.trees[1 - side].tree;
    const Placement& placement = task.sieve.listed.trees[1 - side].placement;
    const double sign = side == 1 ? 1 : -1;
    const auto put = [&](const Point& world, double factor, Float3& floats) {
      const Point local = (sign * factor) * placement.unrotated(world);
      for (int i = 0; i < 3; ++i) floats[i] = static_cast<float>(local[i]);
    };
    const Point origin = placement.to_world(tree.frame.origin);
    put(task.end.to_world(start.to_local(origin)) - origin, tree.frame.inverse_scale, shift_);
    for (int i = 0; i < 3; ++i) {
      const Point axis = placement.rotated(identity_placement.rotation[i]);
      put(task.end.rotated(start.unrotated(axis)) - axis, 1, columns_[i]);
    }
    turn_ = {columns_[1][2], columns_[2][0], columns_[0][1]};
    angle_ = std::sqrt(squared_norm(turn_));
  }

  /// No point of a box goes further.
  GRAZE_INLINE Lanes farthest(const VectorLanes& center, const Lanes& radius) const {
    const VectorLanes way = way_of(center);
    return sqrt(dot(way, way)) + angle_ * radius;
  }

  /// Makes a box hold all the places that it passes.
  GRAZE_INLINE void sweep(MovedBox& box) const {
    const Vector3<float> way = way_of(floats(box.center));
    Float3 turned;
    for (int i = 0; i < 3; ++i) turned[i] = std::abs(dot(floats(turn_), floats(box.axes[i])));
    const Float3 half = box.half;
    for (int i = 0; i < 3; ++i) {
      const int j = next(i);
      const int k = next(j);
      box.half[i] += 0.5F * std::abs(dot(way, floats(box.axes[i]))) +
                     (half[j] * turned[k] + half[k] * turned[j]);
      box.center.values[i] += 0.5F * way[i];
    }
  }

 private:
  template <class Floats>
  static GRAZE_INLINE Vector3<float> floats(const Floats& v) {
    return {{v[0], v[1], v[2]}};
  }

  template <class Number>
  GRAZE_INLINE Vector3<Number> way_of(const Vector3<Number>& point) const {
    Vector3<Number> way;
    for (int i = 0; i < 3; ++i) {
      way[i] = plus_dot(Number(shift_[i]), point,
                        Vector3<Number>{{columns_[0][i], columns_[1][i], columns_[2][i]}});
    }
    return way;
  }

  Float3 shift_, columns_[3], turn_;
  float angle_;
};

class SupportWalk {
 public:
  SupportWalk(const SupportTask& task, SupportSink& sink)
      : task_(task),
        sink_(sink),
        placed_(task.sieve.listed.trees),
        frames_(task.sieve.listed.frames()),
        last_frames_(relative_frames(placed_[0].tree.frame, placed_[0].placement,
                                     placed_[1].tree.frame, task.end)),
        last_trees_({&placed_[0].tree, &placed_[1].tree}, last_frames_),
        trees_({&placed_[0].tree, &placed_[1].tree}, frames_),
        sieves_{{task.sieve, 0, frames_[0], features_}, {task.sieve, 1, frames_[1], features_}},
        paths_{{task, 0}, {task, 1}},
        per_margin_(1 / task.sieve.most_gap) {
    for (int side = 0; side < 2; ++side) {
      margin_[side] = static_cast<float>(task.sieve.most_gap / placed_[side].tree.frame.scale);
      beside_[side] = static_cast<float>(task.most_beside / placed_[side].tree.frame.scale);
      spread_[side] = static_cast<float>(task.tilt) / margin_[side];
    }
    features_.reserve(32);
    for (SupportBounds& patch : sink.patches) patch.is_changed = true;
    read_patches();
  }

  void run() {
    for (const BoxPlaces& seed : task_.seeds) test_leaves(seed, -1);
    if (!task_.stays_at_seeds) stack_[size_++] = {{{0, 0}, {all_lanes, all_lanes}}, -1};
    while (size_ > 0) {
      // Once there is a patch, the order matters less than loads that overlap.
      const int count = recent_size_ > 0 && size_ < batching_limit ? std::min(size_, batch) : 1;
      sink_.steps += count;
      Entry entries[batch];
      Step steps[batch];
      for (int i = 0; i < count; ++i) {
        entries[i] = stack_[--size_];
        steps[i] = trees_.plan(entries[i].places.boxes, 0);
        prefetch_for(steps[i]);
      }
      for (int i = count; i-- > 0;) {
        const auto& [places, least] = entries[i];
        if (!steps[i].child.is_leaf()) {
          open(steps[i], places);
        } else if (std::ranges::find(task_.seeds, places) == task_.seeds.end()) {
          test_leaves(places, least);
        }
      }
    }
  }

 private:
  struct Entry {
    BoxPlaces places;
    float least;  // A bound on their distance, of which only the sign counts.
  };

  // Nodes are tested against so many patches, those that were last of use. Leaves meet them all.
  static constexpr std::size_t recent_count = 3;
  // A leaf of each tree may be split into its triangles on the way down.
  static constexpr int batch = 6;
  static constexpr int capacity =
      batching_limit + most_steps_of_a_dive + (batch + 2) * lane_count * lane_count;

  GRAZE_INLINE void prefetch_for(const Step& step) const {
    if (!step.child.is_leaf()) return trees_.prefetch_node(step.side, step.child.node());
    prefetch_leaf(step.side, step.child);
    prefetch_leaf(1 - step.side, trees_.child(1 - step.side, step.kept));
  }

  GRAZE_INLINE void prefetch_leaf(unsigned side, Child leaf) const {
    prefetch(trees_.packet(side, leaf));
    __builtin_prefetch(&features_of(side).leaves[leaf.packet()]);
  }

  const FeatureGroups& features_of(unsigned side) const { return *task_.sieve.features[side]; }

  /// The thin axis of a box with steeper slopes says little that a patch does not.
  GRAZE_INLINE bool is_smooth(unsigned side, BoxIndex box) const {
    return features_of(side).slope_of(box) < 1;
  }

  GRAZE_INLINE void pass(unsigned side, BoxIndex index, PassingBox& box) const {
    trees_.move(side, index, box[0]);
    last_trees_.move(side, index, box[1]);
  }

  HWY_NOINLINE void read_patches() {
    const std::size_t count = sink_.patches.size();
    while (groups_.size() * lane_count < count) {
      // No lane that is unused rules anything out.
      std::ranges::fill(groups_.emplace_back().sides[0].offsets[PatchGroup::reach], 0x1p60F);
    }
    for (std::size_t index = 0; index < count; ++index) {
      if (!std::exchange(sink_.patches[index].is_changed, false)) continue;
      groups_[index / lane_count].set(index % lane_count, sink_.patches[index], task_);
      promote(static_cast<std::uint32_t>(index));
    }
  }

  GRAZE_INLINE void promote(std::uint32_t patch) {
    std::uint32_t moved = patch;
    for (std::size_t i = 0; i < recent_size_; ++i) {
      std::swap(moved, recent_[i]);
      if (moved == patch) return;
    }
    if (recent_size_ < recent_count) recent_[recent_size_++] = moved;
  }

  GRAZE_INLINE PatchView<OnePatch> patch_at(std::uint32_t index) const {
    return {groups_[index / lane_count], {index % lane_count}};
  }

  GRAZE_INLINE TreePiece piece_at(unsigned side, const BoxPlaces& places) const {
    const Child child = trees_.child(side, places.boxes[side]);
    const FloatBox box = trees_.box(side, places.boxes[side]);
    return {side, box, child.is_leaf() ? &trees_.packet(side, child) : nullptr, places.lanes[side],
            spread_[side] * std::sqrt(squared_norm(box.half))};
  }

  GRAZE_INLINE void open(const Step& step, const BoxPlaces& places) {
    const unsigned side = 1 - step.side;
    TreePiece kept = piece_at(side, places);
    const Child held = trees_.child(side, step.kept);
    // A few large triangles fill their box poorly.
    const bool is_split = held.is_leaf() && !kept.is_triangle() &&
                          trees_.frame(side).scale() * trees_.size(side, step.kept) >
                              2 * trees_.size(step.side, step.opened);
    unsigned left = is_split ? held.triangle_lanes() : 0;
    do {
      if (is_split) kept.lanes = left & (0U - left);
      trees_.with_node(step.side, step.child.node(),
                       [&](const auto& node) GRAZE_LAMBDA { open_node(step, kept, node); });
    } while ((left &= left - 1) != 0);
  }

  template <class Node>
  GRAZE_INLINE void open_node(const Step& step, const TreePiece& kept, const Node& node) {
    const unsigned side = 1 - step.side;
    unsigned near = used_lanes(node);
    Lanes excess = 0x1p60F;
    const VectorLanes half = load(node.half);
    const Lanes radius = sqrt(dot(half, half));
    LaneValues tilted[recent_count][2];
    for (std::size_t i = 0; i < recent_size_; ++i) {
      const PatchView<OnePatch> patch = patch_at(recent_[i]);
      const PathEnds own = kept.packet != nullptr && !kept.is_triangle()
                               ? patch.fine_reaches(kept).of_all_lanes()
                               : patch.rough_reaches(kept);
      const PathEnds bounds =
          patch.bounds(step.side, load(node.center), spread_[step.side] * radius)
              .lesser(patch.bounds(kept));
      excess = min(excess, excess_of(own + patch.reaches(step.side, node), patch.levelled(bounds)));
      near &= bits(excess > 0.0F);
      if (near == 0) return;
      tilted[i][0] = bounds.first;
      tilted[i][1] = bounds.last;
    }

    // Bounds on the distance from below: all along the path, and at its start.
    Lanes least = 0.0F;
    Lanes at_start = 0.0F;
    if (kept.is_triangle()) {
      least = distance_to_triangle(step.kept, kept, node, radius);
    } else {
      PassingBox box;
      trees_.move(side, step.kept, box[0]);
      const BoxPair<Lanes> pair = box_pairs(box[0], box[0].axes, node);
      const Lanes slack = box_slack(frames_[side], pair, box[0]);
      const Lanes aside = way_aside(pair, features_of(side).slope_of(step.kept),
                                    load(features_of(step.side).slopes[step.child.node()].of_box));
      near &= ~bits(aside > beside_[step.side] + slack);
      if (near == 0) return;
      if (recent_size_ == 0) at_start = sqrt(squared_face_distance(pair));
      if (recent_size_ > 0 && is_smooth(side, step.kept)) {
        last_trees_.move(side, step.kept, box[1]);
        excess = min(excess, excess_along_slants(box, node, step.side, tilted));
        near &= bits(excess > 0.0F);
        if (near == 0) return;
      }
      paths_[side].sweep(box[0]);
      const BoxPair<Lanes> swept = box_pairs(box[0], box[0].axes, node);
      least = max(sqrt(squared_face_distance(swept)), widest_edge_gap(swept)) -
              box_slack(frames_[side], swept, box[0]);
    }
    near &= bits(least <= margin_[step.side]);
    if (near == 0) return;

    // The most doubtful box is opened first, since it has the most to teach. The nearest ones at
    // the start surely face each other, and so give a first patch.
    const LaneValues order(recent_size_ > 0 ? -excess : least + at_start);
    const LaneValues distances(least);
    const int first = size_;
    int best = first;
    float best_order = 0x1p100F;
    std::array<std::uint8_t, 2> lanes{all_lanes, all_lanes};
    lanes[side] = static_cast<std::uint8_t>(kept.lanes);
    for (; near != 0; near &= near - 1) {
      const int lane = first_lane(near);
      best = order[lane] < best_order ? size_ : best;
      best_order = std::min(best_order, order[lane]);
      stack_[size_++] = {{step.with_child(lane), lanes}, distances[lane]};
    }
    std::swap(stack_[best], stack_[size_ - 1]);
  }

  template <class Node>
  GRAZE_INLINE Lanes excess_along_slants(const PassingBox& box, const Node& node, unsigned side,
                                         const LaneValues (&tilted)[recent_count][2]) const {
    const Slant slants[2] = {slant_of_node(box, node), slant_of_box(box, node)};
    Lanes excess = 0x1p60F;
    for (std::size_t i = 0; i < recent_size_; ++i) {
      const PathEnds bounds(load(tilted[i][0].values), load(tilted[i][1].values));
      for (const Slant& slant : slants)
        excess = min(excess, patch_at(recent_[i]).excess_along(slant, side, margin_[side], bounds));
    }
    return excess;
  }

  /// A bound from below, all along the path and in the node's frame.
  template <class Node>
  GRAZE_INLINE Lanes distance_to_triangle(BoxIndex index, const TreePiece& kept, const Node& node,
                                          const Lanes& radius) {
    const unsigned side = kept.side;
    if (loose_packet_ != kept.packet || loose_side_ != side)
      loose_ = LooseTriangles(trees_.leaf(side, index), trees_.frame(side));
    loose_packet_ = kept.packet;
    loose_side_ = side;
    return loose_->distance_bound(kept.lanes, node) - frames_[side].box_slack -
           paths_[side].farthest(load(node.center), radius);
  }

  /// The patch that comes nearest to ruling out two leaves, and whether it does.
  GRAZE_INLINE bool is_ruled_out(const TreePiece (&leaves)[2], std::uint32_t& best) const {
    if (sink_.patches.size() == 1) return false;
    float least_excess = 0x1p100F;
    for (std::uint32_t i = 0; i < groups_.size() && least_excess > 0; ++i) {
      const PatchView<EachPatch> patches(groups_[i], {});
      const Lanes excess =
          excess_of(patches.rough_reaches(leaves[0]) + patches.rough_reaches(leaves[1]),
                    patches.levelled(patches.bounds(leaves[0]).lesser(patches.bounds(leaves[1]))));
      const float own = least(excess);
      if (own >= least_excess) continue;
      least_excess = own;
      best = i * lane_count + first_lane(bits(excess <= own));
    }
    return least_excess <= 0;
  }

  HWY_NOINLINE void test_leaves(const BoxPlaces& places, float least_distance) {
    const TreePiece pieces[2] = {piece_at(0, places), piece_at(1, places)};
    NearLeaves pair{{trees_.leaf(0, places.boxes[0]), trees_.leaf(1, places.boxes[1])}, 0};
    for (int side = 0; side < 2; ++side) pair.leaves[side].lanes &= places.lanes[side];
    bool may_cross = least_distance <= 0;
    std::uint32_t best = 0;
    float needless_gap = 0;
    if (!groups_.empty()) {
      const bool is_out = is_ruled_out(pieces, best);
      promote(best);
      if (is_out) return;
      const PatchView<OnePatch> patch = patch_at(best);
      const PathEnds tilted = patch.bounds(pieces[0]).lesser(patch.bounds(pieces[1]));
      const PathEnds bounds = patch.levelled(tilted);
      const PathEnds each[2] = {patch.fine_reaches(pieces[0]), patch.fine_reaches(pieces[1])};
      const PathEnds sum = each[0].of_all_lanes() + each[1].of_all_lanes();
      if (bits(excess_of(sum, bounds) > 0.0F) == 0) return;
      for (int side = 0; side < 2; ++side) {
        pair.leaves[side].lanes &=
            bits(excess_of(each[side] + each[1 - side].of_all_lanes(), bounds) > 0.0F);
      }
      for (unsigned side = 0; side < 2; ++side) {
        if (pieces[1 - side].is_triangle() || !is_smooth(1 - side, places.boxes[1 - side]))
          continue;
        PassingBox box;
        pass(1 - side, places.boxes[1 - side], box);
        pair.leaves[side].lanes &= bits(patch.excess_along(slant_of_box(box, pieces[side]), side,
                                                           margin_[side], tilted) > 0.0F);
        if (pair.leaves[side].lanes == 0) return;
      }
      may_cross &= bits(sum.first < 0.0F) == 0;
      // The most that any feature here comes nearer on the path is near that of the corners.
      const float closing = greatest(each[1].last - each[1].first);
      needless_gap = LaneValues(excess_of({0.0F, closing}, bounds))[0] +
                     static_cast<float>(per_margin_ * task_.tilt_slack);
    }
    const unsigned larger = pair.larger_side(frames_[0]);
    const TreePiece& smaller = pieces[1 - larger];
    const double way =
        placed_[smaller.side].tree.frame.scale *
        LaneValues(paths_[larger].farthest(broadcast(smaller.box.center),
                                           std::sqrt(squared_norm(smaller.box.half))))[0];
    for (unsigned side = 0; side < 2; ++side) {
      __builtin_prefetch(
          features_of(side).ridges_of(trees_.child(side, places.boxes[side]).packet()).data());
      sieves_[side].set_most_gap(task_.sieve.most_gap + way);
      sieves_[side].take(pair);
      pair.leaves[side].lanes &= sieves_[side].near_triangles();
      if (pair.leaves[side].lanes == 0) return;
    }
    for (unsigned side = 0; side < 2; ++side) {
      if (!groups_.empty())
        cull(side, best, needless_gap, slope_by_margin * task_.sieve.most_gap + way);
      sieves_[side].sift_corners();
    }
    sieves_[larger].sift_ridges();
    if (!features_.empty() && sink_.take_features(features_, places)) read_patches();
    features_.clear();
    if (may_cross) cross(pair, larger);
  }

  GRAZE_INLINE void cull(unsigned side, std::uint32_t patch, float needless_gap, double slope) {
    const auto& gradient = groups_[patch / lane_count].sides[1 - side].gradients[PatchGroup::reach];
    const float margin = margin_[1 - side];
    const unsigned lane = patch % lane_count;
    sieves_[side].cull_by(
        {margin * gradient[0][lane], margin * gradient[1][lane], margin * gradient[2][lane]},
        margin * needless_gap, margin * static_cast<float>(per_margin_ * slope));
  }

  GRAZE_INLINE void cross(const NearLeaves& near, unsigned side) {
    LeafPair pair;
    pair.place(side, near.leaves[side], trees_.frame(side), near.leaves[1 - side]);
    if (pair.rows() == 0) return;
    pair.prepare();
    for (unsigned rows = pair.rows(); rows != 0; rows &= rows - 1) pair.test_row(first_lane(rows));
    const LeafHits hits = pair.hits();
    if ((hits.crossing | hits.unsure) != 0 && sink_.take(hits)) size_ = 0;
  }

  const SupportTask& task_;
  SupportSink& sink_;
  const std::array<PlacedTree, 2>& placed_;
  std::array<RelativeFrame, 2> frames_, last_frames_;  // At each end of the path.
  TreePair<Boxes::any> last_trees_, trees_;
  std::vector<FeaturePair> features_;
  SideSieve sieves_[2];
  PathInFrame paths_[2];  // By the side that moves.
  double per_margin_;
  float margin_[2];  // In each tree's own frame.
  float beside_[2];
  float spread_[2];  // The drop of a tilt over a unit of that frame.

  std::vector<PatchGroup> groups_;
  std::uint32_t recent_[recent_count];
  std::size_t recent_size_ = 0;

  std::optional<LooseTriangles> loose_;  // Of the leaf that was last split.
  const Packet* loose_packet_ = nullptr;
  unsigned loose_side_ = 0;

  int size_ = 0;
  Entry stack_[capacity];
};

}  // namespace

void run_support_walk(const SupportTask& task, SupportSink& sink) { SupportWalk(task, sink).run(); }

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(run_support_walk);

void walk_supports(const SupportTask& task, SupportSink& sink) {
  HWY_DYNAMIC_DISPATCH(run_support_walk)(task, sink);
}

}  // namespace graze::detail
#endif
