#include "tree/self/self_walk.hpp"

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "tree/lanes/float_frame.hpp"
#include "tree/lanes/lane_list.hpp"
#include "tree/self/fenced_leaf.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

// Covers the doubles' rounding within a normalised frame.
constexpr float frame_slack = 0x1p-40F;

/// A box of the tree.
template <class Node>
struct BoxOf {
  HWY_INLINE Child child() const { return node->child[lane]; }
  HWY_INLINE float size() const {
    return node->half[0][lane] + node->half[1][lane] + node->half[2][lane];
  }
  HWY_INLINE Float3 offset_from(const BoxOf& other) const {
    const auto along = [&](int i) {
      return node->center[i][lane] - other.node->center[i][other.lane];
    };
    return {along(0), along(1), along(2)};
  }
  GRAZE_INLINE VectorLanes center() const { return broadcast(node->center, lane); }
  GRAZE_INLINE VectorLanes half() const { return broadcast(node->half, lane); }
  GRAZE_INLINE VectorLanes along_axes(const VectorLanes& v) const {
    if constexpr (Node::is_oriented) {
      return apply(broadcast(node->axes, lane), v);
    } else {
      return v;
    }
  }

  const Node* node;
  unsigned lane;
};

/// The triangles of a leaf that reach a box.
template <class Node>
GRAZE_INLINE unsigned triangles_near(const Packet* packets, BoxOf<Node> leaf, BoxOf<Node> box) {
  const Packet& packet = packets[leaf.child().packet()];
  const VectorLanes offset = leaf.center() - box.center();
  TriangleLanes corners;
  for (int i = 0; i < 3; ++i) corners[i] = box.along_axes(load(packet.corners[i]) + offset);
  const Lanes slack = plus_product(frame_slack, 20 * float_epsilon, sum(abs(offset) + leaf.half()));
  return leaf.child().triangle_lanes() &
         bits(greatest_of(gaps_to_box(corners, box.half())) <= slack);
}

/// Tests the triangles of leaves. Functions that return a `bool` tell whether to stop.
template <class Node>
class LeafJudge {
 public:
  LeafJudge(const Tree& tree, std::span<const IndexTriangle> corners, PairOffer offer)
      : packets_(tree.packets),
        corners_(corners),
        offer_(offer),
        held_(std::min(std::bit_ceil(packets_.size()), most_kept), no_packet),
        kept_(std::make_unique_for_overwrite<FencedLeaf[]>(held_.size())) {}

  HWY_NOINLINE bool within(BoxOf<Node> leaf) {
    prefetch_corners_after(leaf.child().packet());
    const FencedLeaf& fences = fences_of(leaf);
    const PairedLeaf paired{
        packet_of(leaf), fences, {}, fence_error(fences.radius, 2 * fences.radius)};
    const unsigned lanes = leaf.child().triangle_lanes();
    return test_rows(paired, lanes >> 1, paired,
                     [lanes](unsigned row) { return lanes & (~1U << row); });
  }

  /// Pairs wait, so that the first stage of their test is one loop with no branch.
  HWY_INLINE bool add(BoxOf<Node> a, BoxOf<Node> b) {
    waiting_[waiting_count_++] = {{a, b}, {}};
    return waiting_count_ == batch_size && finish();
  }

  HWY_NOINLINE bool finish() {
    std::size_t count = 0;
    for (std::size_t i = 0; i < waiting_count_; ++i) {
      const auto [a, b] = waiting_[i].leaves;
      const unsigned near_a = triangles_near(packets_.data(), a, b);
      const unsigned near_b = triangles_near(packets_.data(), b, a);
      waiting_[count] = {{a, b}, {near_a, near_b}};
      count += std::min(near_a, near_b) != 0 ? 1 : 0;
    }
    waiting_count_ = 0;
    for (std::size_t i = 0; i < count; ++i) {
      if (between(waiting_[i])) return true;
    }
    return false;
  }

 private:
  /// The walk meets a leaf's neighbours soon after the leaf, so a few are worth keeping.
  static constexpr std::size_t most_kept = 256;
  static constexpr std::uint32_t no_packet = ~0U;

  struct Waiting {
    BoxOf<Node> leaves[2];
    unsigned near[2];  // The triangles that reach the other's box.
  };

  HWY_INLINE bool between(const Waiting& pair) {
    const int side = std::popcount(pair.near[0]) <= std::popcount(pair.near[1]) ? 0 : 1;
    const BoxOf<Node> rows = pair.leaves[side], lanes = pair.leaves[1 - side];
    const FencedLeaf& lane_fences = fences_of(lanes);
    const bool is_slot_taken = slot_of(rows) == slot_of(lanes);
    if (is_slot_taken) prepare(rows, spare_);
    const FencedLeaf& row_fences = is_slot_taken ? spare_ : fences_of(rows);
    const Float3 offset = rows.offset_from(lanes);
    const float reach = row_fences.radius + lane_fences.radius + std::sqrt(squared_norm(offset));
    return test_rows({packet_of(rows), row_fences, offset, fence_error(row_fences.radius, reach)},
                     pair.near[side],
                     {packet_of(lanes),
                      lane_fences,
                      {-offset[0], -offset[1], -offset[2]},
                      fence_error(lane_fences.radius, reach)},
                     [near = pair.near[1 - side]](unsigned /*row*/) { return near; });
  }

  template <class LanesOf>
  HWY_INLINE bool test_rows(const PairedLeaf& a, unsigned rows, const PairedLeaf& b,
                            const LanesOf& lanes_of) const {
    alignas(32) float clear[3][lane_count];
    for (int i = 0; i < 3; ++i) store(a.clear_of(i), clear[i]);
    for (; rows != 0; rows &= rows - 1) {
      const unsigned row = first_lane(rows);
      for (unsigned left = doubtful_lanes(a, clear, row, b, lanes_of(row)); left != 0;
           left &= left - 1) {
        if (offer_(a.packet.triangle[row], b.packet.triangle[first_lane(left)])) return true;
      }
    }
    return false;
  }

  const Packet& packet_of(BoxOf<Node> leaf) const { return packets_[leaf.child().packet()]; }
  std::size_t slot_of(BoxOf<Node> leaf) const { return leaf.child().packet() & (held_.size() - 1); }

  HWY_NOINLINE void prepare(BoxOf<Node> leaf, FencedLeaf& fences) const {
    fences.prepare(packet_of(leaf), box_in_lane(*leaf.node, leaf.lane), corners_);
  }

  HWY_INLINE const FencedLeaf& fences_of(BoxOf<Node> leaf) {
    const std::size_t slot = slot_of(leaf);
    if (std::exchange(held_[slot], leaf.child().packet()) != leaf.child().packet())
      prepare(leaf, kept_[slot]);
    return kept_[slot];
  }

  /// Leaves come in the order of their packets.
  HWY_INLINE void prefetch_corners_after(std::size_t packet) const {
    const std::size_t last = packets_.size() - 1;
    for (const std::uint32_t triangle : packets_[std::min(packet + 2, last)].triangle)
      __builtin_prefetch(&corners_[triangle]);
    __builtin_prefetch(packets_[std::min(packet + 4, last)].triangle);
  }

  FencedLeaf spare_;
  std::span<const Packet> packets_;
  std::span<const IndexTriangle> corners_;
  PairOffer offer_;
  std::vector<std::uint32_t> held_;  // The packet in each slot of `kept_`.
  std::unique_ptr<FencedLeaf[]> kept_;
  Waiting waiting_[batch_size];
  std::size_t waiting_count_ = 0;
};

/// Meets each pair of overlapping leaves once. Functions return whether to stop.
template <class Node>
class SelfWalk {
 public:
  SelfWalk(const Node* nodes, const Tree& tree, std::span<const IndexTriangle> corners,
           PairOffer offer)
      : judge_(tree, corners, offer), nodes_(nodes), packets_(tree.packets.data()) {}

  bool run() { return within(nodes_[0]) || judge_.finish(); }

 private:
  bool within(const Node& node) {
    unsigned count = 0;
    for (; count < lane_count && !node.child[count].is_empty(); ++count) {
      const Child child = node.child[count];
      if (child.is_leaf() ? judge_.within({&node, count}) : within(nodes_[child.node()]))
        return true;
    }
    LaneList pairs;
    for (unsigned lane = 1; lane < count; ++lane)
      pairs.add(lane, overlapping({&node, lane}, node) & ((1U << lane) - 1));
    for (const unsigned pair : pairs) {
      if (between({&node, pair / lane_count}, {&node, pair % lane_count})) return true;
    }
    return false;
  }

  HWY_INLINE bool between(BoxOf<Node> a, BoxOf<Node> b) {
    if (a.child().is_leaf()) return b.child().is_leaf() ? judge_.add(a, b) : open(b, a);
    return b.child().is_leaf() ? open(a, b) : open_both(a, b);
  }

  /// The boxes of the larger that reach the smaller are each tested against all of its boxes.
  HWY_NOINLINE bool open_both(BoxOf<Node> a, BoxOf<Node> b) {
    if (a.size() < b.size()) std::swap(a, b);
    if (a.size() > 2 * b.size()) return open(a, b);
    const Node& rows = nodes_[a.child().node()];
    const Node& lanes = nodes_[b.child().node()];
    LaneList pairs;
    for (unsigned left = overlapping(b, rows); left != 0; left &= left - 1) {
      const unsigned row = first_lane(left);
      pairs.add(row, overlapping({&rows, row}, lanes));
    }
    for (const unsigned pair : pairs) {
      if (between({&rows, pair / lane_count}, {&lanes, pair % lane_count})) return true;
    }
    return false;
  }

  HWY_NOINLINE bool open(BoxOf<Node> opened, BoxOf<Node> kept) {
    // A few large triangles fill their own box poorly.
    if (kept.child().is_leaf() && kept.size() > opened.size() &&
        triangles_near(packets_, kept, opened) == 0)
      return false;
    const Node& node = nodes_[opened.child().node()];
    for (unsigned lanes = overlapping(kept, node); lanes != 0; lanes &= lanes - 1) {
      if (between({&node, static_cast<unsigned>(first_lane(lanes))}, kept)) return true;
    }
    return false;
  }

  HWY_NOINLINE static unsigned overlapping(BoxOf<Node> box, const Node& node) {
    const VectorLanes offset = box.along_axes(load(node.center) - box.center());
    const VectorLanes half = load(node.half);
    const Lanes slack = plus_product(frame_slack, 128 * float_epsilon, sum(box.half() + half));
    if constexpr (Node::is_oriented) {
      Matrix3<Lanes> rotation;
      for (int i = 0; i < 3; ++i)
        rotation[i] = apply(load(node.axes), broadcast(box.node->axes[i], box.lane));
      const BoxPair<Lanes> pair(box.half(), half, rotation, offset);
      // The long, thin triangles of CAD parts repay the axis across the two longest edges.
      return bits(max(widest_face_gap(pair), pair.gap_along_edges(0, 0)) <= slack);
    } else {
      return bits(greatest_of(abs(offset) - (box.half() + half)) <= slack);
    }
  }

  LeafJudge<Node> judge_;
  const Node* nodes_;
  const Packet* packets_;
};

}  // namespace

bool walk_within_tree(const Tree& tree, std::span<const IndexTriangle> corners, PairOffer offer) {
  return tree.is_oriented() ? SelfWalk(tree.obb_nodes.data(), tree, corners, offer).run()
                            : SelfWalk(tree.aabb_nodes.data(), tree, corners, offer).run();
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(walk_within_tree);

bool walk_within(const Tree& tree, std::span<const IndexTriangle> corners, PairOffer offer) {
  return HWY_DYNAMIC_DISPATCH(walk_within_tree)(tree, corners, offer);
}

}  // namespace graze::detail
#endif
