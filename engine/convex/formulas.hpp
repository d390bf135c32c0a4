#pragma once

// The distances that need no iteration: a point against a primitive or a triangle, and two
// segments.

#include <optional>

#include "convex/search/ordered_pair.hpp"

namespace graze::detail::convex {

// The formulas for solids take a rotation's transpose for its inverse.
inline constexpr double max_rigid_skew = 1e-13;

/// A point's signed distance from a solid, and the outward normal there, in the solid's frame.
struct Elevation {
  double distance;
  Point normal;
};

/// How far `x` is past either end of [-half, half], with its sign.
inline double beyond(double x, double half) { return x - std::max(-half, std::min(x, half)); }

inline Elevation over_box(const Point& half, const Point& p) {
  const Point outside{beyond(p.x, half.x), beyond(p.y, half.y), beyond(p.z, half.z)};
  if (squared(outside) > negligible) {
    const double distance = length(outside);
    return {distance, outside / distance};
  }
  const Point excess = magnitudes(p) - half;
  const double most = std::max(std::max(excess.x, excess.y), excess.z);
  const unsigned axis = unsigned{excess.x < most} << unsigned{excess.y < most};
  return {most, with_signs(identity_placement.rotation[axis], p)};
}

// A profile is the half-plane through the axis: x is the radius, and y is 0.

inline Elevation over_cone_profile(const Point& half, const Point& p) {
  const Point from_rim{p.x - half.x, 0, p.z + half.z}, from_apex{p.x, 0, p.z - half.z};
  const Point slant = unit({-half.x, 0, 2 * half.z});
  const Elevation side{slant.z * from_rim.x - slant.x * from_rim.z, {slant.z, 0, -slant.x}};
  Elevation base{-from_rim.z, {0, 0, -1}};
  const auto over_corner = [&](const Point& away) {
    return squared(away) > negligible ? Elevation{length(away), unit(away)} : side;
  };
  if (from_rim.x <= 0 && base.distance >= 0) return base;
  if (dot(from_apex, slant) >= 0 && from_apex.z >= 0) return over_corner(from_apex);
  if (dot(from_rim, slant) <= 0 && from_rim.x >= 0) return over_corner(from_rim);
  return side.distance < 0 && base.distance > side.distance ? base : side;
}

inline Elevation over_cylinder_profile(const Point& half, const Point& p) {
  const double beside = p.x - half.x, above = std::abs(p.z) - half.z;
  // One formula serves the side, the caps and the rims, which no branch could predict.
  const double outward = 0.5 * (beside + std::abs(beside)), upward = beyond(p.z, half.z);
  if (const double square = outward * outward + upward * upward; square > negligible) {
    const double distance = std::sqrt(square);
    return {distance, {outward / distance, 0, upward / distance}};
  }
  return beside > above ? Elevation{beside, {1, 0, 0}}
                        : Elevation{above, {0, 0, std::copysign(1.0, p.z)}};
}

inline Elevation over_revolved(const Core& core, const Point& p) {
  const double radius = std::sqrt(p.x * p.x + p.y * p.y);
  const Point in_profile{radius, 0, p.z};
  const auto [distance, normal] = core.kind == CoreKind::cone
                                      ? over_cone_profile(core.half, in_profile)
                                      : over_cylinder_profile(core.half, in_profile);
  if (radius * radius < negligible) return {distance, normal};
  return {distance, {normal.x * (p.x / radius), normal.x * (p.y / radius), normal.z}};
}

/// The normal at the nearest point is along `p[i] / (root + radii[i]^2 - least^2)`, where `root`
/// puts that point on the surface. Newton's method rises to it from below.
inline Elevation over_ellipsoid(const Point& radii, const Point& point) {
  const Point& r = radii;
  Point p = point, spread;
  const int thinnest = greatest_axis(-r);
  const double least = r[thinnest];
  double root = 0;
  for (int i = 0; i < 3; ++i) {
    if (std::abs(p[i]) < epsilon * least) p[i] = 0;
    spread[i] = (r[i] - least) * (r[i] + least);
    root = std::max(root, r[i] * std::abs(p[i]) - spread[i]);
  }
  Point normal{};
  for (int step = 0; step < 256; ++step) {
    double level = 0, slope = 0;
    for (int i = 0; i < 3; ++i) {
      const double inverse = p[i] == 0 ? 0 : 1 / (root + spread[i]);
      normal[i] = p[i] * inverse;
      const double term = (r[i] * normal[i]) * (r[i] * normal[i]);
      level += term;
      slope += term * inverse;
    }
    if (root == 0 && level < 1) {
      // The point is deep in the widest section, and has a nearest point on each side of it.
      normal[thinnest] = std::sqrt(1 - level) / least;
    }
    if (level <= 1 + 16 * epsilon) break;
    root += (std::sqrt(level) - 1) * level / slope;
  }
  const double scale = length(normal);
  return {(root - least * least) * scale, normal / scale};
}

inline std::optional<Elevation> over_solid(const Core& solid, const Point& p) {
  const Point& half = solid.half;
  if (solid.kind == CoreKind::box) return over_box(half, p);
  if (solid.reach < 0x1p-100) return std::nullopt;
  if (solid.kind != CoreKind::ellipsoid) return over_revolved(solid, p);
  if (std::min({half.x, half.y, half.z}) < 1e-9 * solid.reach) return std::nullopt;
  return over_ellipsoid(half, p);
}

inline std::optional<Proximity> point_and_solid(const Pair& pair) {
  const Core& solid = pair.b;
  const bool is_rigid =
      solid.skew <= 8 * epsilon ||
      (solid.skew <= max_rigid_skew && solid.skew * pair.extent <= 2e-11 * solid.reach);
  if (!is_rigid) return std::nullopt;
  const std::optional<Elevation> found =
      over_solid(solid, solid.axes.transposed_times(-pair.offset));
  if (!found) return std::nullopt;
  return Proximity{found->distance, -(solid.axes * found->normal), {}};
}

/// The line between nearest points is too short to give a normal when the cores nearly meet.
inline std::optional<Proximity> between(const Pair& pair, const Point& on_a, const Point& on_b) {
  const double distance = length(on_b - on_a);
  if (distance <= 1e-4 * pair.extent) return std::nullopt;
  return Proximity{distance, (on_b - on_a) / distance, on_a};
}

inline std::optional<Proximity> two_segments(const Pair& pair) {
  const Point &u = pair.a.axes.z, &v = pair.b.axes.z, &offset = pair.offset;
  const Point across = cross(u, v);
  const double guess = clamped_ratio(dot(cross(offset, v), across), squared(across), -1);
  // No quotient waits for another.
  const double uu = squared(u) + negligible, vv = squared(v) + negligible, uv = dot(u, v);
  const auto clamped = [](double along) { return std::min(std::max(along, -1.0), 1.0); };
  const double along_b = clamped(guess * (uv / vv) - dot(offset, v) / vv);
  const double along_a = clamped(along_b * (uv / uu) + dot(offset, u) / uu);
  return between(pair, along_a * u, offset + along_b * v);
}

inline std::optional<Proximity> formula(const Pair& pair) {
  const Axes& axes = pair.b.axes;
  const Point& offset = pair.offset;
  if (pair.a.kind == CoreKind::segment) return two_segments(pair);
  switch (pair.b.kind) {
    case CoreKind::point:
      return between(pair, {}, offset);
    case CoreKind::segment:
      return between(pair, {},
                     offset - clamped_ratio(dot(offset, axes.z), squared(axes.z), -1) * axes.z);
    case CoreKind::triangle:
      return between(pair, {},
                     offset + axes * nearest_weights({offset, offset + axes.y, offset + axes.z}));
    default:
      return point_and_solid(pair);
  }
}

inline bool settle(const OrderedPair& pair, Overlap overlap, ConvexSeparation& answer) {
  const std::optional<Proximity> cores = formula(pair);
  if (!cores) return false;
  if (cores->distance > pair.clear_distance()) {
    answer = pair.apart(*cores);
    return true;
  }
  answer = overlap == Overlap::depth ? pair.overlapping(*cores) : pair.common_point(*cores);
  return !pair.is_exact || -cores->distance > pair.sure_depth();
}

}  // namespace graze::detail::convex
