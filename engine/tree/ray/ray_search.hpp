// One ray against the boxes of a node, and against the triangles of a leaf.
// docs/methods/exactness.md derives the bounds.

#if defined(GRAZE_RAY_SEARCH_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_RAY_SEARCH_HPP
#undef GRAZE_RAY_SEARCH_HPP
#else
#define GRAZE_RAY_SEARCH_HPP
#endif

#include "tree/lanes/keyed_descent.hpp"
#include "tree/lanes/tree_pair.hpp"
#include "tree/ray/tree_ray.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

/// The travels over which rays are in boxes: one ray in eight boxes, or eight rays in one.
struct Passage {
  /// Keeps those in a slab whose middle is `offset` from the base, and is approached at `rate`.
  GRAZE_INLINE void keep_within(const Lanes& offset, const Lanes& rate, const Lanes& half) {
    // A slower ray is taken to cross at this rate, which keeps every travel finite.
    constexpr float least_rate = 0x1p-40F;
    const Lanes inverse = 1.0F / max(abs(rate), least_rate);
    const Lanes ahead = select(rate < 0.0F, -offset, offset);
    enter = max(enter, (ahead - half) * inverse);
    leave = min(leave, (ahead + half) * inverse);
  }

  Lanes enter, leave;
};

/// What the walks of all rays at one tree share.
template <class Node>
struct RayTarget {
  const Node* nodes;
  const Packet* packets;
  RayOffer offer;
  const IndexedMesh* mesh;  // Null if every triangle that a ray may meet is to be offered.
};

/// Triangles as rays see them, which are then the point (0, 0): eight triangles for one ray, or one
/// for eight rays. No coordinate is off by more than `error`.
class Outlines {
 public:
  GRAZE_INLINE Outlines(const VectorLanes& x, const VectorLanes& y, const Lanes& error)
      : turns_(cross(x, y)), error_(error) {
    const Lanes aside = max(max(least_of(x), -greatest_of(x)), max(least_of(y), -greatest_of(y)));
    const Lanes span = (greatest_of(x) - least_of(x)) + (greatest_of(y) - least_of(y));
    turn_error_ = (3.0F * error) * plus_product(span, 3.0F, error);
    outside_ = min(greatest_of(turns_), -least_of(turns_));
    miss_ = max(aside - error, outside_ - turn_error_);
  }

  GRAZE_INLINE LaneMask may_meet() const { return miss_ <= 0.0F; }
  /// Where the ray's line surely passes through the triangle, clear of its edges.
  GRAZE_INLINE LaneMask is_inside() const { return outside_ < -turn_error_; }

  /// The travels between which the line can meet the triangle, from those of the corners.
  GRAZE_INLINE Passage passage(const VectorLanes& travels) const {
    const Lanes first = least_of(travels) - error_;
    const Lanes last = greatest_of(travels) + error_;
    const Lanes per_area = 1.0F / max(abs(sum(turns_)), 0x1p-100F);
    const Lanes travel = dot(abs(turns_), travels) * per_area;
    const Lanes doubt =
        plus_product(error_ + error_, 3.0F * turn_error_ * (last - first), per_area);
    return {select(is_inside(), travel - doubt, first), select(is_inside(), travel + doubt, last)};
  }

 private:
  VectorLanes turns_;
  Lanes error_, turn_error_, outside_, miss_;
};

/// What floats add to the error of a leaf's corners, as a ray sees them.
template <class Node>
HWY_INLINE float projection_error(const Node& parent, unsigned box) {
  const auto size = [&](int i) { return std::abs(parent.center[i][box]) + parent.half[i][box]; };
  return 32 * float_epsilon * (size(0) + size(1) + size(2));
}

/// Corners along an axis. They are given from a centre, which is `offset` from the ray's base.
GRAZE_INLINE VectorLanes seen_along(const VectorLanes& axis, const VectorLanes& offset,
                                    const TriangleLanes& corners) {
  const Lanes center = dot(axis, offset);
  return {{plus_dot(center, axis, corners[0]), plus_dot(center, axis, corners[1]),
           plus_dot(center, axis, corners[2])}};
}

/// Follows the nearest box down, and stacks the others.
template <class Node>
class RaySearch {
 public:
  /// `index` is the ray's place in its packet.
  GRAZE_INLINE RaySearch(const RayTarget<Node>& target, TreeRay& ray, unsigned index)
      : target_(target), ray_(ray), index_(index) {}

  GRAZE_INLINE void run(std::uint32_t top) {
    Waiting stack[max_tree_depth * lane_count];
    Waiting* end = stack;
    const Node* node = target_.nodes + top;
    for (;;) {
      const Passage passage = pass_through(*node);
      const unsigned met = bits(passage.enter <= passage.leave);
      if (met != 0) {
        unsigned nearest = first_lane(met);
        prefetch_child(node->child[nearest]);
        if ((met & (met - 1)) != 0) nearest = stack_all_but_nearest(*node, met, passage, end);
        if (!node->child[nearest].is_leaf()) {
          node = target_.nodes + node->child[nearest].node();
          continue;
        }
        test_leaf(*node, nearest);
      }
      for (;;) {
        if (end == stack) return;
        const auto [parent, lane, enter] = *--end;
        if (enter > ray_.limit) continue;
        if (!parent->child[lane].is_leaf()) {
          node = target_.nodes + parent->child[lane].node();
          break;
        }
        test_leaf(*parent, lane);
      }
    }
  }

 private:
  struct Waiting {
    const Node* parent;
    unsigned lane;
    float enter;
  };

  /// Returns the nearest. The others go on the stack from the furthest on, and what they hold
  /// arrives from memory while they wait.
  GRAZE_INLINE unsigned stack_all_but_nearest(const Node& node, unsigned met,
                                              const Passage& passage, Waiting*& end) const {
    const LaneValues enter(passage.enter);
    // Each counts those beyond it, since any branch on their order would be a coin toss.
    constexpr float to_positive = 2 * widest_travel;
    const Lanes keys = select(passage.enter <= passage.leave,
                              with_lane_numbers(passage.enter + to_positive), 0.0F);
    const LaneValues key(keys);
    for (unsigned left = met; left != 0; left &= left - 1) {
      const unsigned lane = first_lane(left);
      prefetch_child(node.child[lane]);
      end[std::popcount(bits(keys > key[lane]))] = {&node, lane, enter[lane]};
    }
    end += std::popcount(met) - 1;
    return end->lane;
  }

  GRAZE_INLINE void prefetch_child(Child child) const {
    if (child.is_leaf()) {
      prefetch(target_.packets[child.packet()]);
    } else {
      prefetch(target_.nodes[child.node()]);
    }
  }

  GRAZE_INLINE Passage pass_through(const Node& node) const {
    const VectorLanes offset = load(node.center) - broadcast(ray_.base);
    Passage passage{ray_.start, ray_.limit};
    for (int i = 0; i < 3; ++i) {
      const Lanes half = load(node.half[i]) + ray_.slack;
      if constexpr (Node::is_oriented) {
        const VectorLanes axis = load(node.axes[i]);
        passage.keep_within(dot(axis, offset), dot(axis, broadcast(ray_.along)), half);
      } else {
        passage.keep_within(offset[i], ray_.along[i], half);
      }
    }
    return passage;
  }

  GRAZE_INLINE void test_leaf(const Node& parent, unsigned box) {
    const Packet& packet = target_.packets[parent.child[box].packet()];
    const TriangleLanes corners = load(packet.corners);
    const VectorLanes offset = broadcast(parent.center, box) - broadcast(ray_.base);
    const Outlines outlines(seen_along(broadcast(ray_.across[0]), offset, corners),
                            seen_along(broadcast(ray_.across[1]), offset, corners),
                            ray_.slack + projection_error(parent, box));
    unsigned lanes = parent.child[box].triangle_lanes() & bits(outlines.may_meet());
    if (lanes == 0) return;
    // A hit is measured on the mesh, which is two more loads away.
    if (target_.mesh != nullptr)
      __builtin_prefetch(&target_.mesh->triangles[packet.triangle[first_lane(lanes)]]);

    const auto [from, to] = outlines.passage(seen_along(broadcast(ray_.along), offset, corners));
    const unsigned pierced =
        target_.mesh != nullptr ? bits(outlines.is_inside()) & bits(from > ray_.start) : 0;
    const LaneValues earliest(from), latest(to);
    for (lanes &= bits(Lanes(ray_.start) <= to); lanes != 0; lanes &= lanes - 1) {
      const int lane = first_lane(lanes);
      if (earliest[lane] > ray_.limit) continue;
      if (HWY_UNLIKELY((pierced >> lane & 1) == 0)) {
        ray_.set_limit(target_.offer(index_, packet.triangle[lane]));
        continue;
      }
      ray_.limit = std::min(ray_.limit, latest[lane] + ray_.blur);
      if (HWY_UNLIKELY(ray_.has_pierced())) ray_.set_limit(target_.offer(index_, ray_.pierced));
      ray_.pierced = packet.triangle[lane];
      ray_.pierced_from = earliest[lane];
      for (const std::uint32_t corner : target_.mesh->triangles[ray_.pierced])
        __builtin_prefetch(&target_.mesh->vertices[corner]);
    }
  }

  const RayTarget<Node>& target_;
  TreeRay& ray_;
  unsigned index_;
};

/// Searches below the node `top`.
template <class Node>
HWY_NOINLINE void walk_one_ray(const RayTarget<Node>& target, std::uint32_t top, TreeRay& ray,
                               unsigned index) {
  RaySearch<Node>(target, ray, index).run(top);
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
