// One ray against the boxes of a node, and against the triangles of a leaf.
// docs/methods/exactness.md derives the bounds.

#if defined(GRAZE_RAY_SEARCH_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_RAY_SEARCH_HPP
#undef GRAZE_RAY_SEARCH_HPP
#else
#define GRAZE_RAY_SEARCH_HPP
#endif

#include "tree/lanes/keyed_descent.hpp"
#include "tree/lanes/vector3.hpp"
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

/// For `descend_by_keys`. A key is a travel, counted from a little before the ray's start.
template <class Node>
struct RaySearch {
  GRAZE_INLINE float key_limit() const { return ray.limit - key_origin; }

  GRAZE_INLINE Lanes keys(const Node& node) const {
    const Passage passage = pass_through(node);
    return select(passage.enter <= passage.leave, passage.enter - key_origin, closed_key);
  }

  GRAZE_INLINE Passage pass_through(const Node& node) const {
    const VectorLanes offset = load(node.center) - broadcast(ray.base);
    Passage passage{ray.start, ray.limit};
    for (int i = 0; i < 3; ++i) {
      const Lanes half = load(node.half[i]) + ray.slack;
      if constexpr (Node::is_oriented) {
        const VectorLanes axis = load(node.axes[i]);
        passage.keep_within(dot(axis, offset), dot(axis, broadcast(ray.along)), half);
      } else {
        passage.keep_within(offset[i], ray.along[i], half);
      }
    }
    return passage;
  }

  GRAZE_INLINE void test_leaf(const Node& parent, unsigned box) {
    const Packet& packet = target.packets[parent.child[box].packet()];
    const TriangleLanes corners = load(packet.corners);
    const VectorLanes offset = broadcast(parent.center, box) - broadcast(ray.base);
    const Outlines outlines(seen_along(broadcast(ray.across[0]), offset, corners),
                            seen_along(broadcast(ray.across[1]), offset, corners),
                            ray.slack + projection_error(parent, box));
    unsigned lanes = parent.child[box].triangle_lanes() & bits(outlines.may_meet());
    if (lanes == 0) return;
    if (target.mesh != nullptr)
      __builtin_prefetch(&target.mesh->triangles[packet.triangle[first_lane(lanes)]]);

    const auto [from, to] = outlines.passage(seen_along(broadcast(ray.along), offset, corners));
    const unsigned pierced =
        target.mesh != nullptr ? bits(outlines.is_inside()) & bits(from > ray.start) : 0;
    const LaneValues earliest(from), latest(to);
    for (lanes &= bits(Lanes(ray.start) <= to); lanes != 0; lanes &= lanes - 1) {
      const int lane = first_lane(lanes);
      if (earliest[lane] > ray.limit) continue;
      if (HWY_UNLIKELY((pierced >> lane & 1) == 0)) {
        target.offer(index, packet.triangle[lane]);
        continue;
      }
      ray.limit = std::min(ray.limit, latest[lane] + ray.blur);
      if (HWY_UNLIKELY(ray.has_pierced())) target.offer(index, ray.pierced);
      ray.pierced = packet.triangle[lane];
      ray.pierced_from = earliest[lane];
      for (const std::uint32_t corner : target.mesh->triangles[ray.pierced])
        __builtin_prefetch(&target.mesh->vertices[corner]);
    }
  }

  const RayTarget<Node>& target;
  TreeRay& ray;
  unsigned index;
  float key_origin = ray.start - 0x1p-10F;
};

template <class Node>
HWY_NOINLINE void descend_along_ray(RaySearch<Node> search, std::uint32_t node) {
  descend_by_keys(search.target.nodes, node, search);
}

/// Boxes that a ray meets, each with its key.
struct MetBoxes {
  static constexpr std::size_t capacity = 48;

  /// Appends the lanes of `mask`, without a branch on how many. It writes a whole vector.
  GRAZE_INLINE void add(const LaneMask& mask, const Lanes& new_keys, const Words& new_names) {
    for (int i = 0; i < part_count; ++i) {
      hn::StoreU(hn::Compress(new_keys.part[i], mask.part[i]), LaneTag(), keys + size);
      hn::StoreU(hn::Compress(new_names.part[i], hn::RebindMask(WordTag(), mask.part[i])),
                 WordTag(), names + size);
      size += hn::CountTrue(LaneTag(), mask.part[i]);
    }
  }

  /// Calls `visit` with the names from `first` on whose keys are within the search's limit, by
  /// rising key within each eight.
  template <class Search, class Visit>
  GRAZE_INLINE void take_in_order(std::size_t first, const Search& search, const Visit& visit) {
    for (int i = 0; i < part_count; ++i)
      hn::StoreU(hn::Set(LaneTag(), closed_key), LaneTag(), keys + size + i * part_size);
    for (; first < size; first += lane_count) {
      Lanes left;
      for (int i = 0; i < part_count; ++i)
        left.part[i] = hn::LoadU(LaneTag(), keys + first + i * part_size);
      left = with_lane_numbers(left);
      for (float key; (key = least(left)) <= numbered_limit(search);) {
        left = select(are_equal(left, key), closed_key, left);
        visit(names[first + lane_of(key)]);
      }
    }
  }

  alignas(32) float keys[capacity + 2 * lane_count];
  alignas(32) std::uint32_t names[capacity + 2 * lane_count];
  std::size_t size = 0;
};

/// A ray meets few boxes on each level of a tree, and depth first each would wait for the last. So
/// it opens all that it meets, level by level, where their loads and arithmetic overlap, and only
/// the leaves go in order. A ray through many layers soon goes depth first, to stop at the nearest.
template <class Node>
HWY_NOINLINE void walk_one_ray(const RayTarget<Node>& target, std::uint32_t top, TreeRay& ray,
                               unsigned index) {
  constexpr std::size_t most_waiting = 5;
  RaySearch<Node> search{target, ray, index};
  MetBoxes nodes, leaves;  // Named by the index of the node, and by that of the box.
  nodes.names[nodes.size++] = top;
  std::size_t opened = 0;
  do {
    const std::uint32_t at = nodes.names[opened++];
    const Node& node = target.nodes[at];
    const Passage passage = search.pass_through(node);
    const Lanes keys = passage.enter - search.key_origin;
    const LaneMask is_met = passage.enter <= passage.leave;
    const LaneMask is_leaf = has_top_bit(reinterpret_cast<const std::int32_t*>(node.child));
    nodes.add(but_not(is_met, is_leaf), keys,
              load_words(reinterpret_cast<const std::uint32_t*>(node.child)));
    leaves.add(both(is_met, is_leaf), keys, words_from(at * lane_count));
  } while (opened < nodes.size && nodes.size + leaves.size < MetBoxes::capacity &&
           nodes.size - opened <= most_waiting);

  leaves.take_in_order(0, search, [&](BoxIndex box) GRAZE_LAMBDA {
    search.test_leaf(target.nodes[box / lane_count], box % lane_count);
  });
  if (HWY_LIKELY(opened == nodes.size)) return;
  nodes.take_in_order(opened, search,
                      [&](std::uint32_t node) GRAZE_LAMBDA { descend_along_ray(search, node); });
}

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
