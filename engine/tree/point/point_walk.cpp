#include "tree/point/point_walk.hpp"

#include <algorithm>

#include "tree/lanes/float_frame.hpp"
#include "tree/lanes/keyed_descent.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

/// Keeps quotients finite for collapsed triangles.
constexpr float least_square = 0x1p-120F;

/// Some point of each triangle `corner + s * u + t * v`, and the nearest to the origin but for
/// rounding. Nothing relies on how near it is.
GRAZE_INLINE VectorLanes nearly_nearest(const VectorLanes& corner, const VectorLanes& u,
                                        const VectorLanes& v) {
  const VectorLanes w = v - u;
  const Lanes uu = plus_dot(Lanes(least_square), u, u);
  const Lanes vv = plus_dot(Lanes(least_square), v, v);
  const Lanes ww = plus_dot(Lanes(least_square), w, w);
  const Lanes uv = dot(u, v);
  const Lanes along_u = -dot(corner, u);
  const Lanes along_v = -dot(corner, v);
  const Lanes along_w = -dot(corner + u, w);

  // On each edge: the nearest share, and by how much its squared distance is less than the
  // corner's.
  const Lanes on_u = clamp(along_u / uu, 0.0F, 1.0F);
  const Lanes on_v = clamp(along_v / vv, 0.0F, 1.0F);
  const Lanes on_w = clamp(along_w / ww, 0.0F, 1.0F);
  const Lanes gain_u = on_u * minus_product(along_u + along_u, on_u, uu);
  const Lanes gain_v = on_v * minus_product(along_v + along_v, on_v, vv);
  const Lanes gain_w =
      plus_product(along_u + along_u - uu, on_w, minus_product(along_w + along_w, on_w, ww));
  const LaneMask takes_u = gain_v <= gain_u;
  const LaneMask takes_w = gain_w > max(gain_u, gain_v);
  const Lanes edge_s = select(takes_w, 1.0F - on_w, zero_unless(takes_u, on_u));
  const Lanes edge_t = select(takes_w, on_w, select(takes_u, 0.0F, on_v));

  const Lanes area = max(minus_product(uu * vv, uv, uv), least_square);
  const Lanes area_s = minus_product(along_u * vv, along_v, uv);
  const Lanes area_t = minus_product(along_v * uu, along_u, uv);
  const LaneMask is_over = min(min(area_s, area_t), area - (area_s + area_t)) > 0.0F;
  const Lanes per_area = 1.0F / area;
  const Lanes s = select(is_over, area_s * per_area, edge_s);
  const Lanes t = select(is_over, area_t * per_area, edge_t);
  VectorLanes point;
  for (int i = 0; i < 3; ++i) point[i] = plus_product(plus_product(corner[i], s, u[i]), t, v[i]);
  return point;
}

/// For `descend_by_keys`. A key is the squared distance to a box.
template <class Node>
class PointSearch {
 public:
  GRAZE_INLINE PointSearch(const Packet* packets, const TreePoint& point, TriangleOffer offer)
      : packets_(packets),
        point_(point),
        offer_(offer),
        stretch_(1 + 24 * float_epsilon + 8 * point.skew),
        reach_(point.reach * stretch_ + 2 * point.slack) {
    for (int i = 0; i < 3; ++i) place_[i] = static_cast<float>(point.place[i]);
  }

  GRAZE_INLINE float key_limit() const {
    return (1 + 72 * float_epsilon) * reach_ * reach_ + 0x1p-70F;
  }

  GRAZE_INLINE Lanes keys(const Node& node) const {
    const VectorLanes offset = load(node.center) - broadcast(place_);
    const VectorLanes along = along_box_axes(node, offset);
    VectorLanes gaps;
    for (int i = 0; i < 3; ++i) gaps[i] = max(abs(along[i]) - load(node.half[i]), 0.0F);
    // Of the boxes that hold the point, the one with the nearest centre goes first.
    return plus_dot(0x1p-90F * plus_dot(Lanes(0x1p-30F), offset, offset), gaps, gaps);
  }

  /// Any point of a triangle bounds its distance from above, and the least height of its corners
  /// along the way to that point bounds it from below.
  GRAZE_INLINE void test_leaf(const Node& parent, unsigned box) {
    const Packet& packet = packets_[parent.child[box].packet()];
    Float3 offset;
    float size = 0;
    for (int i = 0; i < 3; ++i) {
      offset[i] = static_cast<float>(parent.center[i][box] - point_.place[i]);
      size += parent.half[i][box];
    }
    const float error = 48 * float_epsilon * size;
    const VectorLanes first = load(packet.corners[0]);
    const VectorLanes u = load(packet.corners[1]) - first;
    const VectorLanes v = load(packet.corners[2]) - first;
    const VectorLanes corner = first + broadcast(offset);
    const VectorLanes way = nearly_nearest(corner, u, v);
    const Lanes above = sqrt(plus_dot(Lanes(least_square), way, way));
    const Lanes lowest = dot(way, corner) + min(min(dot(way, u), dot(way, v)), 0.0F);
    const Lanes below = lowest / above - error;
    reach_ = std::min(reach_, (least(above) + error) * stretch_ + 2 * point_.slack);

    Near& near = near_[near_count_];
    store(below, near.below.values);
    near.leaf = parent.child[box];
    near_count_ += bits(below <= reach_) != 0 ? 1 : 0;
    if (HWY_UNLIKELY(near_count_ == most_near)) offer_near();
  }

  HWY_NOINLINE void offer_near() {
    std::uint32_t triangles[most_near * lane_count];
    std::size_t count = 0;
    for (const Near& near : std::span(near_, near_count_)) {
      unsigned lanes = near.leaf.triangle_lanes() & bits(load(near.below.values) <= reach_);
      for (; lanes != 0; lanes &= lanes - 1)
        triangles[count++] = packets_[near.leaf.packet()].triangle[first_lane(lanes)];
    }
    near_count_ = 0;
    offer_({triangles, count});
  }

 private:
  static constexpr std::size_t most_near = 32;

  /// A leaf that had a triangle within reach. Most are out of it by the end of the search.
  struct Near {
    LaneValues below;
    Child leaf;
  };

  Near near_[most_near];
  std::size_t near_count_ = 0;
  const Packet* packets_;
  const TreePoint& point_;
  TriangleOffer offer_;
  Float3 place_;
  float stretch_;
  float reach_;  // No triangle whose lower bound exceeds this is among the nearest.
};

template <class Node>
HWY_NOINLINE void search_near_point(const Node* nodes, const Packet* packets,
                                    const TreePoint& point, TriangleOffer offer) {
  PointSearch<Node> search(packets, point, offer);
  descend_by_keys(nodes, top_node(nodes), search);
  search.offer_near();
}

}  // namespace

void walk_tree_to_point(const Tree& tree, const TreePoint& point, TriangleOffer offer) {
  if (tree.is_oriented()) {
    search_near_point(tree.obb_nodes.data(), tree.packets.data(), point, offer);
  } else {
    search_near_point(tree.aabb_nodes.data(), tree.packets.data(), point, offer);
  }
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(walk_tree_to_point);

void walk_to_point(const Tree& tree, const TreePoint& point, TriangleOffer offer) {
  HWY_DYNAMIC_DISPATCH(walk_tree_to_point)(tree, point, offer);
}

}  // namespace graze::detail
#endif
