#pragma once

#include "convex/convex.hpp"
#include "convex/hull/hull.hpp"
#include "convex/support_data.hpp"
#include "convex/vector.hpp"

namespace graze::detail::convex {

// Support points of the centred primitives, in their own frames.

inline Point rim_support(double radius, const Point& d) {
  const double scale = radius / std::sqrt(d.x * d.x + d.y * d.y + negligible);
  return {scale * d.x, scale * d.y, 0};
}

inline Point cylinder_support(const Point& half, const Point& d) {
  const Point rim = rim_support(half.x, d);
  return {rim.x, rim.y, std::copysign(half.z, d.z)};
}

inline Point cone_support(const Point& half, const Point& d) {
  const Point rim = rim_support(half.x, d);
  if (2 * half.z * d.z >= rim.x * d.x + rim.y * d.y) return {0, 0, half.z};
  return {rim.x, rim.y, -half.z};
}

inline Point ellipsoid_support(const Point& radii, const Point& d) {
  const Point stretched = product(radii, d);
  return (1 / std::sqrt(squared(stretched) + negligible)) * product(radii, stretched);
}

/// A placed shape without its rounding. Its points are relative to `centre`, along the world's
/// axes.
struct Core {
  [[gnu::always_inline]] Core(const Convex& convex, const Placement& placement)
      : kind(convex.kind), shape(&convex), axes(axes_of(placement)), skew(placement.skew) {
    Point local_centre{};
    switch (kind) {
      case CoreKind::point:
      case CoreKind::segment:
      case CoreKind::triangle:
        local_centre = place_corners(convex.corners);
        break;
      case CoreKind::column: {
        const Bounds box = convex.column.bounds();
        half = local_centre = box.center();
        reach = norm1(box.size()) / 2;
        break;
      }
      case CoreKind::hull:
        local_centre = convex.hull->centre;
        reach = convex.hull->reach;
        break;
      case CoreKind::custom:
        local_centre = convex.custom->centre;
        reach = norm1(convex.custom->bounds.size()) / 2;
        break;
      default:
        half = convex.half_size;
        reach = half.x + half.y + half.z;
        centre = placement.translation;
        return;
    }
    centre = axes_of(placement) * local_centre + placement.translation;
    eccentricity = norm1(local_centre);
  }

  /// For one of the public primitives, whose centre is its origin.
  [[gnu::always_inline]] Core(CoreKind known_kind, const Convex& convex, const Axes& rotation,
                              const Point& origin, double skew_bound)
      : kind(known_kind), shape(&convex), axes(rotation), centre(origin), skew(skew_bound) {
    if (kind == CoreKind::segment) {
      axes.z = convex.corners[1][2] * rotation.z;
      reach = norm1(axes.z);
    } else if (kind != CoreKind::point) {
      half = convex.half_size;
      reach = half.x + half.y + half.z;
    }
  }

  /// A farthest point along `direction`, whose length is moderate.
  [[gnu::always_inline]] Point support(const Point& direction) const {
    const Point d = axes.transposed_times(direction);
    switch (kind) {
      case CoreKind::point:
        return {};
      case CoreKind::segment:
        return std::copysign(1.0, d.z) * axes.z;
      case CoreKind::triangle:
        if (d.y <= 0 && d.z <= 0) return {};
        return d.y > d.z ? axes.y : axes.z;
      case CoreKind::box:
        return axes * with_signs(half, d);
      case CoreKind::column:
        return axes * (shape->column.support(d) - half);
      case CoreKind::hull:
        return axes * shape->hull->table.point(shape->hull->table.farthest(d));
      case CoreKind::cylinder:
        return axes * cylinder_support(half, d);
      case CoreKind::cone:
        return axes * cone_support(half, d);
      case CoreKind::ellipsoid:
        return axes * ellipsoid_support(half, d);
      case CoreKind::custom:
        break;
    }
    return axes * (shape->custom->support(d) - shape->custom->centre);
  }

  /// Whether `half` gives its size.
  bool is_primitive() const {
    return kind == CoreKind::box || (kind > CoreKind::hull && kind != CoreKind::custom);
  }

  /// Changes the unit of everything but `centre`.
  void rescale(double scale) {
    if (is_primitive()) {
      half = scale * half;
    } else {
      axes = {scale * axes.x, scale * axes.y, scale * axes.z};
    }
    reach *= scale;
  }

  /// How far the exact test's vertices can be from those seen here, in the world's unit.
  double vertex_error(double world_reach) const {
    const double slack = kind == CoreKind::hull ? shape->hull->slack : 0;
    return 16 * epsilon * (norm1(centre) + eccentricity + world_reach) + slack +
           std::numeric_limits<double>::min();
  }

  CoreKind kind;
  const Convex* shape;
  /// The rotation. A segment is `-z` to `z` instead, and a triangle's corners are `x` = 0, `y`,
  /// `z`.
  Axes axes;
  Point half{};  // For a column, its centre in its own frame.
  Point centre;
  /// About the largest distance of a point from the centre, and at least half of it.
  double reach = 0;
  /// How far the centre is from the shape's own origin.
  double eccentricity = 0;
  double skew;

 private:
  /// Returns the local centre.
  [[gnu::always_inline]] Point place_corners(const Triangle& corners) {
    const Point& first = corners[0];
    if (kind == CoreKind::point) {
      axes = {};
      return first;
    }
    const Point run = corners[1] - first;
    if (kind == CoreKind::segment) {
      axes = {{}, {}, axes * (0.5 * run)};
      reach = norm1(axes.z);
      return first + 0.5 * run;
    }
    axes = {{}, axes * run, axes * (corners[2] - first)};
    reach = std::max(norm1(axes.y), norm1(axes.z));
    return first;
  }
};

Point centre_of(const Convex& shape, const Placement& placement);

}  // namespace graze::detail::convex
