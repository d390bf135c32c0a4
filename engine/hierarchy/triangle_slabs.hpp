// Separating axes that come from a triangle: its normal, and its edges' normals within its plane.

#if defined(GRAZE_TRIANGLE_SLABS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_TRIANGLE_SLABS_HPP
#undef GRAZE_TRIANGLE_SLABS_HPP
#else
#define GRAZE_TRIANGLE_SLABS_HPP
#endif

#include "hierarchy/float_frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// The points x with |direction . x - middle| <= radius. The direction need not be exact, or of
/// unit length: the slab is measured from the corners along whatever it came out as.
struct SlabLanes {
  HWY_INLINE Lanes gap_to(const TriangleLanes& triangle) const {
    const VectorLanes along = apply(triangle, direction);
    return max(least_of(along) - middle, middle - greatest_of(along)) - radius;
  }

  template <class Node>
  HWY_INLINE Lanes gap_to_boxes(const Node& node) const {
    return abs(dot(direction, load(node.center)) - middle) -
           plus_dot(radius, abs(along_box_axes(node, direction)), load(node.half));
  }

  VectorLanes direction;
  Lanes middle, radius;
};

/// Four slabs round each of eight triangles, wide enough to take in all within `slack` of it.
class TriangleSlabs {
 public:
  static constexpr int count = 4;

  HWY_INLINE TriangleSlabs(const TriangleLanes& triangles, float slack) {
    // Products of small sides may underflow.
    constexpr float underflow_error = 0x1p-120F;
    const VectorLanes normal = cross(triangles[1] - triangles[0], triangles[2] - triangles[0]);
    for (int i = 0; i < count; ++i) {
      const VectorLanes direction =
          i < 3 ? cross(normal, triangles[next(i)] - triangles[i]) : normal;
      const VectorLanes along = apply(triangles, direction);
      const Lanes low = least_of(along);
      const Lanes high = greatest_of(along);
      store(direction, direction_[i]);
      middle_[i] = 0.5F * (high + low);
      radius_[i] = 0.5F * (high - low) + plus_product(underflow_error, slack, sum(abs(direction)));
    }
  }

  HWY_INLINE SlabLanes of_all(int slab) const {
    return {load(direction_[slab]), load(middle_[slab].values), load(radius_[slab].values)};
  }

  HWY_INLINE SlabLanes of_one(int slab, int lane) const {
    return {broadcast(direction_[slab], lane), middle_[slab][lane], radius_[slab][lane]};
  }

 private:
  alignas(32) float direction_[count][3][lane_count];
  LaneValues middle_[count];
  LaneValues radius_[count];
};

/// The widest gap between triangles and boxes along the boxes' axes. The corners are given along
/// those axes, from the boxes' centres.
HWY_INLINE Lanes gap_along_box_axes(const TriangleLanes& corners, const VectorLanes& half) {
  VectorLanes gaps;
  for (int i = 0; i < 3; ++i) {
    const VectorLanes along{{corners[0][i], corners[1][i], corners[2][i]}};
    gaps[i] = max(least_of(along), -greatest_of(along)) - half[i];
  }
  return greatest_of(gaps);
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
