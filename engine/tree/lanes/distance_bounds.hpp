// Lower bounds on distances, before the slack for rounding. Each is the gap along some direction,
// or the length of three gaps at right angles, so it holds however rough the direction is.

#if defined(GRAZE_DISTANCE_BOUNDS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_DISTANCE_BOUNDS_HPP
#undef GRAZE_DISTANCE_BOUNDS_HPP
#else
#define GRAZE_DISTANCE_BOUNDS_HPP
#endif

#include "tree/lanes/float_frame.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// From the nearest point of a box about the origin to `point`.
GRAZE_INLINE VectorLanes away_from_box(const VectorLanes& point, const VectorLanes& half) {
  VectorLanes away;
  for (int i = 0; i < 3; ++i) away[i] = point[i] - clamp(point[i], -half[i], half[i]);
  return away;
}

GRAZE_INLINE Lanes squared_face_distance(const BoxPair<Lanes>& pair) {
  VectorLanes gaps_a;
  VectorLanes gaps_b;
  for (int i = 0; i < 3; ++i) {
    gaps_a[i] = pair.gap_along_face_of_a(i);
    gaps_b[i] = pair.gap_along_face_of_b(i);
  }
  return max(squared_positive_length(gaps_a), squared_positive_length(gaps_b));
}

GRAZE_INLINE Lanes distance_bound(const BoxPair<Lanes>& pair) {
  const VectorLanes away = away_from_box(pair.center_b(), pair.half_a());
  return max(sqrt(squared_face_distance(pair)), pair.gap_along(away) / length_above(away));
}

GRAZE_INLINE VectorLanes centroid(const TriangleLanes& t) {
  return Lanes(1.0F / 3) * (t[0] + t[1] + t[2]);
}

GRAZE_INLINE VectorLanes unit_normal(const TriangleLanes& t) {
  const VectorLanes normal = normal_of(t);
  return (1.0F / length_above(normal)) * normal;
}

/// From triangles to a box about the origin, along whose axes they are given.
GRAZE_INLINE Lanes distance_bound(const TriangleLanes& triangles, const VectorLanes& half) {
  const VectorLanes away = away_from_box(centroid(triangles), half);
  const Lanes gap = (least_of(apply(triangles, away)) - dot(half, abs(away))) / length_above(away);
  return max(sqrt(squared_positive_length(gaps_to_box(triangles, half))), gap);
}

/// The same, along the triangles' own normals, which is the better bound for large ones.
GRAZE_INLINE Lanes plane_distance_bound(const TriangleLanes& triangles, const VectorLanes& half) {
  const VectorLanes normal = unit_normal(triangles);
  const VectorLanes along = apply(triangles, normal);
  return max(least_of(along), -greatest_of(along)) - dot(half, abs(normal));
}

/// On whichever side of each other they lie.
GRAZE_INLINE Lanes gap_along(const VectorLanes& direction, const TriangleLanes& a,
                             const TriangleLanes& b) {
  const VectorLanes along_a = apply(a, direction);
  const VectorLanes along_b = apply(b, direction);
  return max(least_of(along_b) - greatest_of(along_a), least_of(along_a) - greatest_of(along_b));
}

/// The shortest vector from an edge of `a` to an edge of `b`. Unless a face's normal does, it
/// gives the gap that equals the triangles' distance.
GRAZE_INLINE VectorLanes between_nearest_edges(const TriangleLanes& a, const TriangleLanes& b) {
  constexpr float tiny = 0x1p-120F;
  VectorLanes shortest = b[0] - a[0];
  Lanes shortest_square = dot(shortest, shortest);
  TriangleLanes edges_b;
  VectorLanes squares_b;
  VectorLanes inverse_squares_b;
  for (int j = 0; j < 3; ++j) {
    edges_b[j] = b[next(j)] - b[j];
    squares_b[j] = dot(edges_b[j], edges_b[j]);
    inverse_squares_b[j] = 1.0F / (squares_b[j] + 0x1p-60F);
  }
#pragma GCC unroll 1
  for (int i = 0; i < 3; ++i) {
    const VectorLanes u = a[next(i)] - a[i];
    const Lanes uu = dot(u, u);
    const Lanes inverse_uu = 1.0F / (uu + 0x1p-60F);
    for (int j = 0; j < 3; ++j) {
      const VectorLanes& v = edges_b[j];
      const VectorLanes w = b[j] - a[i];
      const Lanes uv = dot(u, v);
      const Lanes uw = dot(u, w);
      const Lanes vw = dot(v, w);
      const Lanes on_lines = (uw * squares_b[j] - uv * vw) / max(uu * squares_b[j] - uv * uv, tiny);
      const Lanes t =
          clamp((clamp(on_lines, 0.0F, 1.0F) * uv - vw) * inverse_squares_b[j], 0.0F, 1.0F);
      const Lanes s = clamp((t * uv + uw) * inverse_uu, 0.0F, 1.0F);
      const VectorLanes between = w + t * v - s * u;
      const Lanes square = dot(between, between);
      shortest = select(square < shortest_square, between, shortest);
      shortest_square = min(square, shortest_square);
    }
  }
  return shortest;
}

/// The greatest `direction . x` over each box of a node.
template <class Node>
GRAZE_INLINE Lanes reach_of_boxes(const Node& node, const Float3& direction) {
  const VectorLanes d = broadcast(direction);
  return plus_dot(dot(d, load(node.center)), abs(along_box_axes(node, d)), load(node.half));
}

/// The same over one box.
GRAZE_INLINE float reach_of_box(const FloatBox& box, const Float3& direction) {
  const auto along = [&](const Float3& v) GRAZE_LAMBDA {
    return v[0] * direction[0] + v[1] * direction[1] + v[2] * direction[2];
  };
  return along(box.center) + box.half[0] * abs(along(box.axes[0])) +
         box.half[1] * abs(along(box.axes[1])) + box.half[2] * abs(along(box.axes[2]));
}

/// The same over each triangle of a leaf. A box's padding allows for rounding; here it is added.
GRAZE_INLINE Lanes reach_of_triangles(const Leaf& leaf, const Float3& direction) {
  float start = 0;
  float size = 0;
  float length = 0;
  for (int i = 0; i < 3; ++i) {
    start += direction[i] * leaf.box.center[i];
    size += abs(leaf.box.center[i]) + leaf.box.half[i];
    length += abs(direction[i]);
  }
  return greatest_of(apply(load(leaf.packet->corners), broadcast(direction))) +
         (start + 12 * float_epsilon * size * length);
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
