// Separating axes that come from a triangle: its normal, and its edges' normals within its plane.

#if defined(GRAZE_TRIANGLE_SLABS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_TRIANGLE_SLABS_HPP
#undef GRAZE_TRIANGLE_SLABS_HPP
#else
#define GRAZE_TRIANGLE_SLABS_HPP
#endif

#include "tree/lanes/float_frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace GRAZE_LANE_NAMESPACE {

/// The points x with |direction . x - middle| <= radius. The direction need not be exact, or of
/// unit length: the slab is measured from the corners along whatever it came out as.
struct SlabLanes {
  /// Wide enough to take in all within `slack` of the triangles.
  static GRAZE_INLINE SlabLanes around(const TriangleLanes& triangles, const VectorLanes& direction,
                                       float slack) {
    // Products of small sides may underflow.
    constexpr float underflow_error = 0x1p-120F;
    const VectorLanes along = apply(triangles, direction);
    const Lanes low = least_of(along);
    const Lanes high = greatest_of(along);
    return {direction, 0.5F * (high + low),
            0.5F * (high - low) + plus_product(underflow_error, slack, sum(abs(direction)))};
  }

  GRAZE_INLINE Lanes gap_to(const TriangleLanes& triangle) const {
    const VectorLanes along = apply(triangle, direction);
    return max(least_of(along) - middle, middle - greatest_of(along)) - radius;
  }

  /// `in_box` is the direction along the box's axes.
  GRAZE_INLINE Lanes gap_to_box(const VectorLanes& center, const VectorLanes& in_box,
                                const VectorLanes& half) const {
    return abs(dot(direction, center) - middle) - plus_dot(radius, abs(in_box), half);
  }

  template <class Node>
  GRAZE_INLINE Lanes gap_to_boxes(const Node& node) const {
    return gap_to_box(load(node.center), along_box_axes(node, direction), load(node.half));
  }

  VectorLanes direction;
  Lanes middle, radius;
};

/// Four slabs round each of eight triangles.
class TriangleSlabs {
 public:
  static constexpr int count = 4;

  /// With `as_lengths`, no direction is longer than 1 but for rounding, so gaps bound distances.
  GRAZE_INLINE TriangleSlabs(const TriangleLanes& triangles, float slack, bool as_lengths = false) {
    const VectorLanes normal = normal_of(triangles);
    for (int i = 0; i < count; ++i) {
      VectorLanes direction = i < 3 ? cross(normal, triangles[next(i)] - triangles[i]) : normal;
      if (as_lengths) direction = (1.0F / length_above(direction)) * direction;
      const SlabLanes slab = SlabLanes::around(triangles, direction, slack);
      store(slab.direction, direction_[i]);
      middle_[i] = slab.middle;
      radius_[i] = slab.radius;
    }
  }

  GRAZE_INLINE SlabLanes of_all(int slab) const {
    return {load(direction_[slab]), load(middle_[slab].values), load(radius_[slab].values)};
  }

  GRAZE_INLINE SlabLanes of_one(int slab, int lane) const {
    return {broadcast(direction_[slab], lane), middle_[slab][lane], radius_[slab][lane]};
  }

 private:
  alignas(32) float direction_[count][3][lane_count];
  LaneValues middle_[count];
  LaneValues radius_[count];
};

/// The triangles of a leaf in the other tree's frame.
struct LooseCorners {
  GRAZE_INLINE LooseCorners(const Leaf& leaf, const FloatFrame& frame) {
    const Float3 offset = frame.offset(leaf.box.center, {0, 0, 0});
    slack = 24 * float_epsilon *
                (frame.scale() * std::sqrt(squared_norm(leaf.box.half)) +
                 std::sqrt(squared_norm(offset))) +
            frame.exact().point_slack;
    store(frame.moved(*leaf.packet, offset), corners);
  }

  GRAZE_INLINE VectorLanes padded(const VectorLanes& half) const {
    return half + VectorLanes{{slack, slack, slack}};
  }

  /// All triangles against one box. The slabs within their planes would part few more.
  GRAZE_INLINE unsigned rows_that_reach(const FloatBox& box) const {
    const VectorLanes center = broadcast(box.center);
    const VectorLanes half = broadcast(box.half);
    const TriangleLanes triangles = load(corners);
    const TriangleLanes in_box = along_axes(
        box.axes, {{triangles[0] - center, triangles[1] - center, triangles[2] - center}});
    const SlabLanes plane = SlabLanes::around(triangles, normal_of(triangles), slack);
    const Lanes plane_gap =
        plane.gap_to_box(center, apply(broadcast_rows(box.axes), plane.direction), half);
    return bits(max(greatest_of(gaps_to_box(in_box, padded(half))), plane_gap) <= 0.0F);
  }

  /// No triangle is nearer to the box than this, but for a few roundings of it.
  GRAZE_INLINE Lanes distance_bound(const FloatBox& box) const {
    const VectorLanes center = broadcast(box.center);
    const VectorLanes half = broadcast(box.half);
    const TriangleLanes triangles = load(corners);
    const TriangleLanes in_box = along_axes(
        box.axes, {{triangles[0] - center, triangles[1] - center, triangles[2] - center}});
    const VectorLanes normal = normal_of(triangles);
    const SlabLanes plane = SlabLanes::around(triangles, normal, slack);
    return max(sqrt(squared_positive_length(gaps_to_box(in_box, padded(half)))),
               plane.gap_to_box(center, apply(broadcast_rows(box.axes), normal), half) /
                   length_above(normal));
  }

  alignas(32) float corners[3][3][lane_count];
  float slack;
};

/// The same, to be tested against the other tree's boxes one by one. A few large triangles fill
/// their own box poorly.
class LooseTriangles {
 public:
  /// The bounds on distances need the slabs `as_lengths`.
  explicit GRAZE_INLINE LooseTriangles(const LooseCorners& moved, bool as_lengths = false)
      : moved_(moved), slabs_(load(moved.corners), moved.slack, as_lengths) {}
  GRAZE_INLINE LooseTriangles(const Leaf& leaf, const FloatFrame& frame)
      : LooseTriangles(LooseCorners(leaf, frame), /*as_lengths=*/true) {}

  template <class Node>
  GRAZE_INLINE unsigned overlapping_boxes(int row, const Node& node) const {
    Lanes gap = greatest_of(gaps_along_box_axes(row, node));
    for (int i = 0; i < TriangleSlabs::count; ++i)
      gap = max(gap, slabs_.of_one(i, row).gap_to_boxes(afresh(node)));
    return bits(gap <= 0.0F);
  }

  /// One triangle is no nearer to each box than this, but for a few roundings of it.
  template <class Node>
  GRAZE_INLINE Lanes row_distance_bound(int row, const Node& node) const {
    Lanes bound = sqrt(squared_positive_length(gaps_along_box_axes(row, node)));
    for (int i = 0; i < TriangleSlabs::count; ++i)
      bound = max(bound, slabs_.of_one(i, row).gap_to_boxes(node));
    return bound;
  }

  /// The same for the nearest of `rows`.
  template <class Node>
  GRAZE_INLINE Lanes distance_bound(unsigned rows, const Node& node) const {
    Lanes nearest = 0x1p60F;
    for (; rows != 0; rows &= rows - 1)
      nearest = min(nearest, row_distance_bound(first_lane(rows), node));
    return nearest;
  }

 private:
  template <class Node>
  GRAZE_INLINE VectorLanes gaps_along_box_axes(int row, const Node& node) const {
    TriangleLanes in_box = broadcast(moved_.corners, row);
    for (int i = 0; i < 3; ++i) in_box[i] = along_box_axes(node, in_box[i] - load(node.center));
    return gaps_to_box(in_box, moved_.padded(load(node.half)));
  }

  LooseCorners moved_;
  TriangleSlabs slabs_;
};

}  // namespace GRAZE_LANE_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
