// From the corners of triangles to a box with given axes that holds them.

#if defined(GRAZE_BOX_EXTENTS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_BOX_EXTENTS_HPP
#undef GRAZE_BOX_EXTENTS_HPP
#else
#define GRAZE_BOX_EXTENTS_HPP
#endif

#include <algorithm>
#include <limits>

#include "tree/lanes/vector3.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

GRAZE_INLINE Lanes project(const Float3& axis, const VectorLanes& point) {
  return dot(broadcast(axis), point);
}

/// The least and greatest values seen in each lane.
struct LaneExtent {
  GRAZE_INLINE LaneExtent()
      : low(std::numeric_limits<float>::infinity()),
        high(-std::numeric_limits<float>::infinity()) {}

  GRAZE_INLINE void include(const Lanes& value) {
    low = min(low, value);
    high = max(high, value);
  }

  Lanes low, high;
};

/// How far some corners reach along the axes of a box.
template <bool oriented>
struct BoxExtents {
  // Written out, since GCC does not give implicit members the instruction set.
  GRAZE_INLINE BoxExtents() {}

  GRAZE_INLINE void include(const TriangleLanes& corners, const FloatBox& box) {
    for (int i = 0; i < 3; ++i) {
      const VectorLanes along =
          oriented ? apply(corners, broadcast(box.axes[i])) : column(corners, i);
      extents[i].low = min(extents[i].low, least_of(along));
      extents[i].high = max(extents[i].high, greatest_of(along));
    }
  }

  /// Sets the centre and the size of the box.
  GRAZE_INLINE void finish(FloatBox& box) const {
    Float3 middle;
    float reach = 0;
    for (int i = 0; i < 3; ++i) {
      const float low = least(extents[i].low);
      const float high = greatest(extents[i].high);
      // Adding zero undoes the choice between -0 and +0, which differs by instruction set.
      middle[i] = (low + high) / 2 + 0.0F;
      box.half[i] = (high - low) / 2;
      reach += std::max(-low, high);
    }
    for (int i = 0; i < 3; ++i) {
      box.center[i] =
          box.axes[0][i] * middle[0] + box.axes[1][i] * middle[1] + box.axes[2][i] * middle[2];
      // The rounding of the corners, of this fit and of a query's move: docs/methods/exactness.md.
      box.half[i] += 48 * float_epsilon * reach + 0x1p-60F;
    }
  }

  LaneExtent extents[3];
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
