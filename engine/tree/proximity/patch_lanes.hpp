// What the patches of a walk for supports rule out, in lanes. The unit of length is the margin.

#if defined(GRAZE_PATCH_LANES_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_PATCH_LANES_HPP
#undef GRAZE_PATCH_LANES_HPP
#else
#define GRAZE_PATCH_LANES_HPP
#endif

#include "tree/lanes/float_frame.hpp"
#include "tree/proximity/support_walk.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// Patches side by side, as linear functions on each tree's frame.
struct alignas(32) PatchGroup {
  /// How far a point reaches towards the other tree, at each end of the path, and its two drops.
  enum Function { reach, last_reach, first_drop, second_drop, function_count };

  struct Side {
    float gradients[function_count][3][lane_count];
    float offsets[function_count][lane_count];
  };

  void set(std::size_t lane, const SupportBounds& patch, const SupportTask& task) {
    const auto& trees = task.sieve.listed.trees;
    const double per_margin = 1 / task.sieve.most_gap;
    for (int side = 0; side < 2; ++side) {
      const ModelFrame& frame = trees[side].tree.frame;
      const Point inward = side == 0 ? patch.normal : -patch.normal;
      const std::array directions{inward, inward, patch.tilts[0], patch.tilts[1]};
      for (int function = 0; function < function_count; ++function) {
        const Placement& at =
            side == 1 && function == last_reach ? task.end : trees[side].placement;
        const Point gradient = (frame.scale * per_margin) * at.unrotated(directions[function]);
        for (int i = 0; i < 3; ++i)
          sides[side].gradients[function][i][lane] = static_cast<float>(gradient[i]);
        sides[side].offsets[function][lane] = static_cast<float>(
            per_margin * dot(directions[function], at.to_world(frame.origin) - patch.origin));
      }
    }
    const double rounding =
        4 * float_epsilon * (trees[0].tree.frame.scale + trees[1].tree.frame.scale);
    const auto bound = [&](double gap, double slack) {
      return static_cast<float>(per_margin * (gap - slack + rounding));
    };
    least_gap[lane] = bound(patch.least_gap, task.level_slack);
    for (std::size_t i = 0; i < SupportBounds::count; ++i)
      least_ends[i][lane] = bound(patch.least_ends[i], task.tilt_slack);
  }

  Side sides[2];
  // Less their slacks.
  float least_gap[lane_count];
  float least_ends[SupportBounds::count][lane_count];
};

/// The patches of a group, one a lane.
struct EachPatch {
  GRAZE_INLINE Lanes operator()(const float* values) const { return load(values); }
};

/// One of them, in every lane.
struct OnePatch {
  GRAZE_INLINE Lanes operator()(const float* values) const { return values[lane]; }

  unsigned lane;
};

/// What one side of a `BoxPlaces` holds.
struct TreePiece {
  GRAZE_INLINE bool is_triangle() const { return lanes != all_lanes; }

  unsigned side;
  FloatBox box;
  const Packet* packet;  // Null for a node.
  unsigned lanes;
  float spread;  // How much a tilt's drop varies over it.
};

/// At the start of the path, and at its end.
struct Reaches {
  GRAZE_INLINE Reaches(const Lanes& at_start, const Lanes& at_end)
      : first(at_start), last(at_end) {}

  GRAZE_INLINE Reaches operator+(const Reaches& other) const {
    return {first + other.first, last + other.last};
  }
  GRAZE_INLINE Reaches of_all_lanes() const { return {greatest(first), greatest(last)}; }

  Lanes first, last;
};

template <class Pick>
class PatchView {
 public:
  GRAZE_INLINE PatchView(const PatchGroup& group, Pick pick) : group_(group), pick_(pick) {}

  /// Of each box of a node.
  template <class Node>
  GRAZE_INLINE Reaches reaches(unsigned side, const Node& node) const {
    return both([&](int function) GRAZE_LAMBDA {
      return plus_dot(at(side, function, load(node.center)),
                      abs(along_box_axes(node, gradient(side, function))), load(node.half));
    });
  }

  /// Of a piece's box, unless it is one triangle.
  GRAZE_INLINE Reaches rough_reaches(const TreePiece& piece) const {
    if (piece.is_triangle())
      return reaches(piece, broadcast(piece.packet->corners, first_lane(piece.lanes)));
    return both([&](int function) GRAZE_LAMBDA {
      return plus_dot(at(piece.side, function, broadcast(piece.box.center)),
                      abs(apply(broadcast_rows(piece.box.axes), gradient(piece.side, function))),
                      broadcast(piece.box.half));
    });
  }

  /// Of each triangle of a leaf.
  GRAZE_INLINE Reaches fine_reaches(const TreePiece& leaf) const {
    return leaf.is_triangle() ? rough_reaches(leaf) : reaches(leaf, load(leaf.packet->corners));
  }

  /// Within the point's `spread` of drops, no greater gap at the path's end matters under any tilt.
  GRAZE_INLINE Lanes end_bound(unsigned side, const VectorLanes& point, const Lanes& spread) const {
    const Lanes first = at(side, PatchGroup::first_drop, point);
    const Lanes second = at(side, PatchGroup::second_drop, point);
    const auto& ends = group_.least_ends;
    return spread + max(max(pick_(ends[0]) + first, pick_(ends[1]) - first),
                        max(pick_(ends[2]) + second, pick_(ends[3]) - second));
  }

  GRAZE_INLINE Lanes end_bound(const TreePiece& piece) const {
    return end_bound(piece.side, broadcast(piece.box.center), piece.spread);
  }

  /// By how much two pieces are nearer than the patch allows for, given the sum of their reaches.
  /// A gap of the whole margin never closes.
  GRAZE_INLINE Lanes excess(const Reaches& sum, const Lanes& end_bound) const {
    return max(sum.first + min(pick_(group_.least_gap), 1.0F), sum.last + min(end_bound, 1.0F));
  }

 private:
  GRAZE_INLINE VectorLanes gradient(unsigned side, int function) const {
    const auto& values = group_.sides[side].gradients[function];
    return {{pick_(values[0]), pick_(values[1]), pick_(values[2])}};
  }

  GRAZE_INLINE Lanes at(unsigned side, int function, const VectorLanes& point) const {
    return plus_dot(pick_(group_.sides[side].offsets[function]), gradient(side, function), point);
  }

  template <class Reach>
  static GRAZE_INLINE Reaches both(const Reach& reach) {
    return {reach(PatchGroup::reach), reach(PatchGroup::last_reach)};
  }

  GRAZE_INLINE Reaches reaches(const TreePiece& leaf, const TriangleLanes& corners) const {
    return both([&](int function) GRAZE_LAMBDA {
      return at(leaf.side, function, broadcast(leaf.box.center)) +
             greatest_of(apply(corners, gradient(leaf.side, function)));
    });
  }

  const PatchGroup& group_;
  Pick pick_;
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
