// When, within a span, things that move in straight lines can be near each other. Each direction
// that parts them for a while takes that while away.

#if defined(GRAZE_TIME_WINDOWS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_TIME_WINDOWS_HPP
#undef GRAZE_TIME_WINDOWS_HPP
#else
#define GRAZE_TIME_WINDOWS_HPP
#endif

#include <algorithm>

#include "tree/earliest/straight_sweep.hpp"
#include "tree/lanes/distance_bounds.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// For each lane, a part of a span, which runs from 0 to 1.
struct Windows {
  /// Covers the rounding of the quotients below.
  static constexpr float padding = 0x1p-20F;

  GRAZE_INLINE Windows(float start = 0, float end = 1) : from(start), to(end) {}

  GRAZE_INLINE unsigned open_lanes() const { return bits(from <= to + 2 * padding); }

  /// Leaves the times at which a gap that changes steadily from `first` to `last` is not positive.
  GRAZE_INLINE void keep_closed(const Lanes& first, const Lanes& last) {
    const Lanes inverse = 1.0F / (abs(first - last) + 0x1p-100F);
    from = max(from, min(first * inverse, 2.0F));
    to = min(to, 1.0F - min(last * inverse, 2.0F));
  }

  /// Leaves the times at which `|offset - time * travel| <= reach`.
  GRAZE_INLINE void keep_within(const Lanes& offset, const Lanes& travel, const Lanes& reach) {
    constexpr float at_rest = 0x1p-60F;
    const Lanes inverse = 1.0F / select(abs(travel) < at_rest, Lanes(at_rest), travel);
    const Lanes middle = offset * inverse;
    const Lanes width = reach * abs(inverse);
    from = max(from, middle - width);
    to = min(to, middle + width);
  }

  Lanes from, to;
};

/// The times of one window.
GRAZE_INLINE TimeSpan part_of(const TimeSpan& span, float from, float to) {
  const double duration = span.to - span.from;
  const double start = span.from + duration * std::clamp(from - Windows::padding, 0.0F, 1.0F);
  const double end = span.from + duration * std::clamp(to + Windows::padding, 0.0F, 1.0F);
  return {std::min(start, span.to), std::min(std::max(start, end), span.to)};
}

/// The 15 axes of a sliding box and each box of a node.
template <class Node>
HWY_NOINLINE void narrow(Windows& windows, const SlidingBox& box, const Node& node) {
  const Matrix3<Lanes> axes = broadcast_rows(box.start.axes);
  const Matrix3<Lanes> rotation{{along_box_axes(node, axes[0]), along_box_axes(node, axes[1]),
                                 along_box_axes(node, axes[2])}};
  const VectorLanes center = apply(axes, load(node.center) - broadcast(box.start.center));
  const VectorLanes travel = apply(axes, broadcast(box.travel));
  const VectorLanes half = load(node.half);
  const Lanes slack = box.slack + box.size_slack * sum(half);
  const Lanes margin = slack + box.clearance;
  // With one centre, each gap is minus the reach along its axis.
  const BoxPair<Lanes> pair(broadcast(box.start.half), half, rotation, {{0.0F, 0.0F, 0.0F}});

  for (int i = 0; i < 3; ++i) {
    const VectorLanes axis = column(rotation, i);
    windows.keep_within(center[i], travel[i], pair.reach_along_a(i) + margin);
    windows.keep_within(dot(axis, center), dot(axis, travel), pair.reach_along_b(i) + margin);
  }
  if ((windows.open_lanes() & used_lanes(node)) == 0) return;

  for (int j = 0; j < 3; ++j) {
    const VectorLanes offsets = cross(column(rotation, j), center);
    const VectorLanes travels = cross(column(rotation, j), travel);
    for (int i = 0; i < 3; ++i)
      windows.keep_within(offsets[i], travels[i], margin - pair.gap_along_edges(i, j));
  }

  // A clearance rounds the boxes' corners, which the axes above take as square.
  if (box.clearance <= box.slack) return;
  for (int end = 0; end < 2; ++end) {
    const Lanes time = clamp(end == 0 ? windows.from : windows.to, 0.0F, 1.0F);
    const VectorLanes away = away_from_box(center - time * travel, pair.half_a());
    const VectorLanes direction = (1.0F / length_above(away)) * away;
    windows.keep_within(dot(direction, center), dot(direction, travel),
                        margin - pair.gap_along(direction));
  }
}

/// Triangles at the two ends of a span. Their corners move in straight lines, so a gap along a
/// fixed direction is never less than in proportion between its values at the ends.
struct SlidingTriangles {
  GRAZE_INLINE TriangleLanes at(const Lanes& time) const {
    return {{first[0] + time * (last[0] - first[0]), first[1] + time * (last[1] - first[1]),
             first[2] + time * (last[2] - first[2])}};
  }

  /// Against what lies from `low` to `high` along a direction.
  GRAZE_INLINE void narrow(Windows& windows, const VectorLanes& direction, const Lanes& low,
                           const Lanes& high) const {
    const VectorLanes along_first = apply(first, direction);
    const VectorLanes along_last = apply(last, direction);
    windows.keep_closed(least_of(along_first) - high, least_of(along_last) - high);
    windows.keep_closed(low - greatest_of(along_first), low - greatest_of(along_last));
  }

  TriangleLanes first, last;
};

GRAZE_INLINE TriangleLanes mapped(const CornerMap& map, const Packet& packet) {
  const TriangleLanes turned = along_axes(map.rows, load(packet.corners));
  const VectorLanes offset = broadcast(map.offset);
  return {{turned[0] + offset, turned[1] + offset, turned[2] + offset}};
}

/// The separating axes of two triangles. Those within their planes part parallel ones.
inline HWY_NOINLINE void narrow(Windows& windows, const SlidingTriangles& a, const TriangleLanes& b,
                                float slack, unsigned lanes) {
  const auto part_along = [&](const VectorLanes& direction) GRAZE_LAMBDA {
    const VectorLanes along = apply(b, direction);
    const Lanes margin = slack * length_above(direction);
    a.narrow(windows, direction, least_of(along) - margin, greatest_of(along) + margin);
  };
  const auto edges_of = [](const TriangleLanes& t) GRAZE_LAMBDA {
    return TriangleLanes{{t[1] - t[0], t[2] - t[1], t[0] - t[2]}};
  };
  const TriangleLanes edges[2] = {edges_of(a.at(0.5F)), edges_of(b)};
  const VectorLanes normals[2] = {cross(edges[0][0], edges[0][1]), cross(edges[1][0], edges[1][1])};
  for (const VectorLanes& normal : normals) part_along(normal);
#pragma GCC unroll 1
  for (int i = 0; i < 3; ++i) {
    if ((windows.open_lanes() & lanes) == 0) return;
    for (int side = 0; side < 2; ++side) part_along(cross(normals[side], edges[side][i]));
  }
#pragma GCC unroll 1
  for (int i = 0; i < 3; ++i) {
    if ((windows.open_lanes() & lanes) == 0) return;
    for (int j = 0; j < 3; ++j) part_along(cross(edges[0][i], edges[1][j]));
  }
  if ((windows.open_lanes() & lanes) == 0) return;
  part_along(between_nearest_edges(a.at(clamp(windows.from, 0.0F, 1.0F)), b));
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
