// Two trees of either kind of box, and the frames between them.

#if defined(GRAZE_TREE_PAIR_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_TREE_PAIR_HPP
#undef GRAZE_TREE_PAIR_HPP
#else
#define GRAZE_TREE_PAIR_HPP
#endif

#include "base/prefetch.hpp"
#include "tree/lanes/float_frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

/// Which nodes a walk is compiled for. With `any`, each access asks the tree.
enum class Boxes { obb, aabb, any };

/// Processors without AVX2 or NEON are too rare to earn the build time of a walk for each type.
/// Highway gives the better targets the lower numbers.
inline constexpr bool has_walks_by_box_type = HWY_TARGET != HWY_SCALAR &&
                                              HWY_TARGET != HWY_EMU128 &&
                                              (!HWY_ARCH_X86 || HWY_TARGET <= HWY_AVX2);

/// A pair of boxes, of which one is to be opened and the other kept whole.
struct Step {
  unsigned side;  // Of the opened box.
  Child child;    // What that holds.
  BoxIndex opened;
  BoxIndex kept;

  /// The kept box with one box of the opened node, by side.
  GRAZE_INLINE std::array<BoxIndex, 2> with_child(int lane) const {
    const BoxIndex box = child.node() * lane_count + lane;
    const BoxIndex swap = (box ^ kept) & (0U - side);
    return {box ^ swap, kept ^ swap};
  }
};

/// A side is 0 for the first tree and 1 for the second. It is an index and never a branch, since
/// which side a walk descends next is as good as random.
template <Boxes boxes>
class TreePair {
 public:
  GRAZE_INLINE TreePair(const std::array<const Tree*, 2>& trees,
                        const std::array<RelativeFrame, 2>& frames)
      : frames_{FloatFrame(frames[0]), FloatFrame(frames[1])} {
    for (unsigned side = 0; side < 2; ++side) {
      obb_nodes_[side] = trees[side]->is_oriented() ? trees[side]->obb_nodes.data() : nullptr;
      aabb_nodes_[side] = trees[side]->aabb_nodes.data();
      packets_[side] = trees[side]->packets.data();
    }
  }

  /// From this side into the other.
  const FloatFrame& frame(unsigned side) const { return frames_[side]; }
  const Packet& packet(unsigned side, Child leaf) const { return packets_[side][leaf.packet()]; }

  template <class Function>
  GRAZE_INLINE auto with_node(unsigned side, std::uint32_t node, const Function& function) const {
    if constexpr (boxes == Boxes::obb) {
      return function(obb_nodes_[side][node]);
    } else if constexpr (boxes == Boxes::aabb) {
      return function(aabb_nodes_[side][node]);
    } else {
      return obb_nodes_[side] ? function(obb_nodes_[side][node])
                              : function(aabb_nodes_[side][node]);
    }
  }

  GRAZE_INLINE void prefetch_node(unsigned side, std::uint32_t index) const {
    with_node(side, index, [](const auto& node) GRAZE_LAMBDA { prefetch(node); });
  }

  GRAZE_INLINE Child child(unsigned side, BoxIndex box) const {
    return with_node(side, box / lane_count,
                     [&](const auto& node) GRAZE_LAMBDA { return node.child[box % lane_count]; });
  }

  GRAZE_INLINE FloatBox box(unsigned side, BoxIndex box) const {
    return with_node(side, box / lane_count, [&](const auto& node) GRAZE_LAMBDA {
      return box_in_lane(node, box % lane_count);
    });
  }

  GRAZE_INLINE Leaf leaf(unsigned side, BoxIndex index) const {
    const Child held = child(side, index);
    return {box(side, index), &packet(side, held), held.triangle_lanes()};
  }

  /// Opens the larger box, where a leaf counts as `leaf_weight` times its size.
  GRAZE_INLINE Step plan(const std::array<BoxIndex, 2>& pair, float leaf_weight) const {
    const float weight[2] = {1, leaf_weight};
    const float size_a =
        size(0, pair[0]) * weight[child(0, pair[0]).is_leaf()] * frames_[0].scale();
    const float size_b = size(1, pair[1]) * weight[child(1, pair[1]).is_leaf()];
    const unsigned side = size_b > size_a ? 1 : 0;
    const BoxIndex swap = (pair[0] ^ pair[1]) & (0U - side);
    return {side, child(side, pair[0] ^ swap), pair[0] ^ swap, pair[1] ^ swap};
  }

  /// The sum of a box's half sizes, in its own frame.
  GRAZE_INLINE float size(unsigned side, BoxIndex box) const {
    return with_node(side, box / lane_count, [&](const auto& node) GRAZE_LAMBDA {
      const unsigned lane = box % lane_count;
      return node.half[0][lane] + node.half[1][lane] + node.half[2][lane];
    });
  }

  GRAZE_INLINE void move(unsigned side, BoxIndex box, MovedBox& moved) const {
    with_node(side, box / lane_count, [&](const auto& node) GRAZE_LAMBDA {
      frames_[side].move_center_and_size(node, box % lane_count, moved);
      if constexpr (boxes != Boxes::aabb) frames_[side].move_axes(node, box % lane_count, moved);
    });
  }

  /// Aligned boxes all share the axes that were turned once for the query.
  GRAZE_INLINE const LaneValues* axes(unsigned side, const MovedBox& moved) const {
    return boxes == Boxes::aabb ? frames_[side].model_axes() : moved.axes;
  }

 private:
  FloatFrame frames_[2];
  const ObbNode* obb_nodes_[2];
  const AabbNode* aabb_nodes_[2];
  const Packet* packets_[2];
};

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
