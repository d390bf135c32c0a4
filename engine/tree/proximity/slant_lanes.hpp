// Tests of a box along the thin axis of another, which is near the normals of a smooth surface.

#if defined(GRAZE_SLANT_LANES_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_SLANT_LANES_HPP
#undef GRAZE_SLANT_LANES_HPP
#else
#define GRAZE_SLANT_LANES_HPP
#endif

#include "tree/proximity/patch_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// A box at each end of the path, in the frame of the other tree.
using PassingBox = MovedBox[2];

/// How far two boxes are from where the normals of either point, given their `Slopes`.
GRAZE_INLINE Lanes way_aside(const BoxPair<Lanes>& pair, const Lanes& slope_a,
                             const Lanes& slope_b) {
  return min(max(pair.gap_along_face_of_a(0), pair.gap_along_face_of_a(1)) -
                 slope_a * (pair.offset_along_a(2) + pair.reach_along_a(2)),
             max(pair.gap_along_face_of_b(0), pair.gap_along_face_of_b(1)) -
                 slope_b * (pair.offset_along_b(2) + pair.reach_along_b(2)));
}

GRAZE_INLINE PathEnds offsets_along(const VectorLanes (&axes)[2], const PassingBox& box,
                                    const VectorLanes& center) {
  return {dot(axes[0], broadcast(box[0].center) - center),
          dot(axes[1], broadcast(box[1].center) - center)};
}

template <class Node>
GRAZE_INLINE Slant slant_of_node(const PassingBox& box, const Node& node) {
  VectorLanes axis = broadcast(Float3{0, 0, 1});
  if constexpr (Node::is_oriented) axis = load(node.axes[2]);
  const auto reach = [&](const MovedBox& at) GRAZE_LAMBDA {
    return plus_dot(load(node.half[2]), abs(apply(broadcast_rows(at.axes), axis)),
                    broadcast(at.half));
  };
  const PathEnds reaches(reach(box[0]), reach(box[1]));
  return {{axis, axis}, offsets_along({axis, axis}, box, load(node.center)), reaches, reaches};
}

template <class Node>
GRAZE_INLINE Slant slant_of_box(const PassingBox& box, const Node& node) {
  const VectorLanes axes[2] = {broadcast(box[0].axes[2]), broadcast(box[1].axes[2])};
  const auto reach = [&](const VectorLanes& axis) GRAZE_LAMBDA {
    return plus_dot(Lanes(box[0].half[2]), abs(along_box_axes(node, axis)), load(node.half));
  };
  const PathEnds reaches(reach(axes[0]), reach(axes[1]));
  return {{axes[0], axes[1]}, offsets_along(axes, box, load(node.center)), reaches, reaches};
}

/// Against each triangle of a leaf.
GRAZE_INLINE Slant slant_of_box(const PassingBox& box, const TreePiece& leaf) {
  const VectorLanes axes[2] = {broadcast(box[0].axes[2]), broadcast(box[1].axes[2])};
  const TriangleLanes corners = load(leaf.packet->corners);
  const VectorLanes heights[2] = {apply(corners, axes[0]), apply(corners, axes[1])};
  const Lanes half = box[0].half[2];
  return {{axes[0], axes[1]},
          offsets_along(axes, box, broadcast(leaf.box.center)),
          {half + greatest_of(heights[0]), half + greatest_of(heights[1])},
          {half - least_of(heights[0]), half - least_of(heights[1])}};
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
