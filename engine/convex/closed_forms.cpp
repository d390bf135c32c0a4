#include "convex/closed_forms.hpp"

namespace graze::detail::convex {
namespace {

/// A point's signed distance from a solid, and the outward normal there, in the solid's frame.
struct Elevation {
  double distance;
  Vector normal;
};

Elevation over_box(const Vector& half, const Vector& p) {
  const Vector excess = magnitudes(p) - half;
  const Vector outside = 0.5 * (excess + magnitudes(excess));
  if (squared(outside) > negligible) {
    const double distance = length(outside);
    return {distance, with_signs(outside, p) / distance};
  }
  const double most = std::max(std::max(excess.x, excess.y), excess.z);
  const unsigned axis = unsigned{excess.x < most} << unsigned{excess.y < most};
  return {most, with_signs(to_vector(identity_placement.rotation[axis]), p)};
}

/// In the half-plane through the axis: x is the radius, and y is 0.
Elevation over_cone_profile(const Vector& half, const Vector& p) {
  const Vector from_rim{p.x - half.x, 0, p.z + half.z}, from_apex{p.x, 0, p.z - half.z};
  const Vector slant = unit({-half.x, 0, 2 * half.z});
  const Elevation side{slant.z * from_rim.x - slant.x * from_rim.z, {slant.z, 0, -slant.x}};
  const Elevation base{-from_rim.z, {0, 0, -1}};
  const auto over_corner = [&](const Vector& away) {
    return squared(away) > negligible ? Elevation{length(away), unit(away)} : side;
  };
  if (from_rim.x <= 0 && base.distance >= 0) return base;
  if (dot(from_apex, slant) >= 0 && from_apex.z >= 0) return over_corner(from_apex);
  if (dot(from_rim, slant) <= 0 && from_rim.x >= 0) return over_corner(from_rim);
  return side.distance < 0 && base.distance > side.distance ? base : side;
}

Elevation over_revolved(const Core& core, const Vector& p) {
  const double radius = std::sqrt(p.x * p.x + p.y * p.y);
  const Vector in_profile{radius, 0, p.z};
  const auto [distance, normal] =
      core.kind == CoreKind::cone
          ? over_cone_profile(core.half, in_profile)
          : over_box({core.half.x, 4 * core.reach, core.half.z}, in_profile);
  if (radius * radius < negligible) return {distance, normal};
  return {distance, {normal.x * (p.x / radius), normal.x * (p.y / radius), normal.z}};
}

/// The normal at the nearest point is along `p[i] / (root + radii[i]^2 - least^2)`, where `root`
/// puts that point on the surface. Newton's method rises to it from below.
Elevation over_ellipsoid(const Vector& radii, const Vector& point) {
  const Point r = as_point(radii);
  Point p = as_point(point), spread;
  const auto thinnest = std::ranges::min_element(r) - r.begin();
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
  const double scale = length(to_vector(normal));
  return {(root - least * least) * scale, to_vector(normal) / scale};
}

std::optional<Proximity> point_and_solid(const Pair& pair) {
  const Core& solid = pair.b;
  // The formulas take the rotation's transpose for its inverse.
  const bool is_rigid =
      solid.skew <= 8 * epsilon || solid.skew * pair.extent <= 1e-12 * solid.reach;
  if (!is_rigid || solid.reach <= pair.noise()) return std::nullopt;
  const Vector p = solid.axes.transposed_times(-pair.offset);
  const Vector& half = solid.half;
  if (solid.kind == CoreKind::ellipsoid &&
      std::min({half.x, half.y, half.z}) < 1e-9 * solid.reach) {
    return std::nullopt;
  }
  const Elevation found = solid.kind == CoreKind::box         ? over_box(half, p)
                          : solid.kind == CoreKind::ellipsoid ? over_ellipsoid(half, p)
                                                              : over_revolved(solid, p);
  const Vector normal = -(solid.axes * found.normal);
  // One step towards unit length takes out what skew there is.
  return Proximity{
      found.distance, (solid.skew > 8 * epsilon ? 1.5 - 0.5 * squared(normal) : 1) * normal, {}};
}

/// The line between nearest points is too short to give a normal when the cores nearly meet.
std::optional<Proximity> between(const Pair& pair, const Vector& on_a, const Vector& on_b) {
  const double distance = length(on_b - on_a);
  if (distance <= 1e-4 * pair.extent) return std::nullopt;
  return Proximity{distance, (on_b - on_a) / distance, on_a};
}

std::optional<Proximity> two_segments(const Pair& pair) {
  const Vector &u = pair.a.axes.z, &v = pair.b.axes.z, &offset = pair.offset;
  const Vector across = cross(u, v);
  const double guess = clamped_ratio(dot(cross(offset, v), across), squared(across), -1);
  const Vector on_b = offset + clamped_ratio(dot(guess * u - offset, v), squared(v), -1) * v;
  return between(pair, clamped_ratio(dot(on_b, u), squared(u), -1) * u, on_b);
}

}  // namespace

std::optional<Proximity> closed_form(const Pair& pair) {
  const Axes& axes = pair.b.axes;
  const Vector& offset = pair.offset;
  if (pair.a.kind != CoreKind::point) {
    return pair.b.kind == CoreKind::segment ? two_segments(pair) : std::nullopt;
  }
  switch (pair.b.kind) {
    case CoreKind::point:
      return Proximity{length(offset), pair.extent > 0 ? unit(offset) : Vector{0, 0, 1}, {}};
    case CoreKind::segment:
      return between(pair, {},
                     offset - clamped_ratio(dot(offset, axes.z), squared(axes.z), -1) * axes.z);
    case CoreKind::triangle:
      return between(pair, {},
                     offset + axes * nearest_weights({offset, offset + axes.y, offset + axes.z}));
    case CoreKind::hull:
    case CoreKind::custom:
      return std::nullopt;
    default:
      return point_and_solid(pair);
  }
}

}  // namespace graze::detail::convex
