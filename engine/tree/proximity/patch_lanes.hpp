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
    for (std::size_t i = 0; i < SupportBounds::count; ++i) {
      least_tilted[0][i][lane] = bound(patch.least_tilted.front()[i], task.tilt_slack);
      least_tilted[1][i][lane] = bound(patch.least_tilted.back()[i], task.tilt_slack);
    }
  }

  Side sides[2];
  // Less their slacks.
  float least_gap[lane_count];
  float least_tilted[2][SupportBounds::count][lane_count];  // At each end of the path.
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

/// Lengths at the start of the path, and at its end.
struct PathEnds {
  GRAZE_INLINE PathEnds(const Lanes& at_start, const Lanes& at_end)
      : first(at_start), last(at_end) {}
  // Written out, since GCC does not give implicit members the instruction set.
  GRAZE_INLINE PathEnds(const PathEnds& other) : first(other.first), last(other.last) {}
  PathEnds& operator=(const PathEnds&) = delete;

  GRAZE_INLINE PathEnds operator+(const PathEnds& other) const {
    return {first + other.first, last + other.last};
  }
  GRAZE_INLINE PathEnds lesser(const PathEnds& other) const {
    return {min(first, other.first), min(last, other.last)};
  }
  GRAZE_INLINE PathEnds of_all_lanes() const { return {greatest(first), greatest(last)}; }

  Lanes first, last;
};

/// By how much two pieces are nearer than a patch's bounds, given the sum of their reaches. A gap
/// of the whole margin never closes.
GRAZE_INLINE Lanes excess_of(const PathEnds& reaches, const PathEnds& bounds) {
  return max(reaches.first + min(bounds.first, 1.0F), reaches.last + min(bounds.last, 1.0F));
}

/// Two pieces along the thin axis of one, at each end of the path.
struct Slant {
  VectorLanes axes[2];  // In the frame of the piece that is in lanes, and either way round.
  // From that piece's centre to the other's, and how far the two reach beyond their centres along
  // the axis and against it.
  PathEnds offsets, forward, backward;
};

template <class Pick>
class PatchView {
 public:
  GRAZE_INLINE PatchView(const PatchGroup& group, Pick pick) : group_(group), pick_(pick) {}

  /// Of each box of a node.
  template <class Node>
  GRAZE_INLINE PathEnds reaches(unsigned side, const Node& node) const {
    return both([&](int function) GRAZE_LAMBDA {
      return plus_dot(at(side, function, load(node.center)),
                      abs(along_box_axes(node, gradient(side, function))), load(node.half));
    });
  }

  /// Of a piece's box, unless it is one triangle.
  GRAZE_INLINE PathEnds rough_reaches(const TreePiece& piece) const {
    if (piece.is_triangle())
      return reaches(piece, broadcast(piece.packet->corners, first_lane(piece.lanes)));
    return both([&](int function) GRAZE_LAMBDA {
      return plus_dot(at(piece.side, function, broadcast(piece.box.center)),
                      abs(apply(broadcast_rows(piece.box.axes), gradient(piece.side, function))),
                      broadcast(piece.box.half));
    });
  }

  /// Of each triangle of a leaf.
  GRAZE_INLINE PathEnds fine_reaches(const TreePiece& leaf) const {
    return leaf.is_triangle() ? rough_reaches(leaf) : reaches(leaf, load(leaf.packet->corners));
  }

  /// Within the point's `spread` of drops, no greater gap matters under any tilt.
  GRAZE_INLINE PathEnds bounds(unsigned side, const VectorLanes& point, const Lanes& spread) const {
    const Lanes first = at(side, PatchGroup::first_drop, point);
    const Lanes second = at(side, PatchGroup::second_drop, point);
    const Lanes third = first - second;
    const auto bound = [&](const auto& least) GRAZE_LAMBDA {
      return spread + max(max(max(pick_(least[0]) + first, pick_(least[1]) - first),
                              max(pick_(least[2]) + second, pick_(least[3]) - second)),
                          max(pick_(least[4]) + third, pick_(least[5]) - third));
    };
    return {bound(group_.least_tilted[0]), bound(group_.least_tilted[1])};
  }

  /// The same, for a gap that would also matter by being the least as the trees are.
  GRAZE_INLINE PathEnds levelled(const PathEnds& bounds) const {
    return {max(bounds.first, pick_(group_.least_gap)), bounds.last};
  }

  /// `excess_of` along a slant, where the patch holds less the more their directions differ. The
  /// slant and the `margin` are in the frame of `side`.
  GRAZE_INLINE Lanes excess_along(const Slant& slant, unsigned side, float margin,
                                  const PathEnds& bounds) const {
    const auto cosine_at = [&](int end) GRAZE_LAMBDA {
      return dot(slant.axes[end], gradient(side, PatchGroup::reach + end));
    };
    const Lanes first_cosine = cosine_at(0);
    const LaneMask is_turned = first_cosine < 0.0F;
    const Lanes factor = select(is_turned, -margin, margin);
    const auto closing = [&](const Lanes& cosine, const Lanes& bound) GRAZE_LAMBDA {
      const Lanes angle = sqrt(max(2.0F - 2.0F * cosine, 0.0F)) - patch_angle;
      return max(bound, cosine * bound) + slope_by_margin * max(angle, 0.0F);
    };
    const Lanes per_margin = 1 / margin;
    return excess_of({per_margin * select(is_turned, slant.backward.first + slant.offsets.first,
                                          slant.forward.first - slant.offsets.first),
                      per_margin * select(is_turned, slant.backward.last + slant.offsets.last,
                                          slant.forward.last - slant.offsets.last)},
                     levelled({closing(factor * first_cosine, bounds.first),
                               closing(factor * cosine_at(1), bounds.last)}));
  }

  GRAZE_INLINE PathEnds bounds(const TreePiece& piece) const {
    return bounds(piece.side, broadcast(piece.box.center), piece.spread);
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
  static GRAZE_INLINE PathEnds both(const Reach& reach) {
    return {reach(PatchGroup::reach), reach(PatchGroup::last_reach)};
  }

  GRAZE_INLINE PathEnds reaches(const TreePiece& leaf, const TriangleLanes& corners) const {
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
