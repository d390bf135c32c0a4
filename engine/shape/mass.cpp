#include "shape/mass.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "convex/hull/hull.hpp"
#include "graze/error.hpp"
#include "shape/composite/composite.hpp"

namespace graze {
namespace detail {
namespace {

using std::numbers::pi;

/// From the hull of its support points over a lattice of directions.
VolumeMoments sampled_moments(const Convex& shape) {
  constexpr int steps = 12;
  std::vector<Point> points;
  for (int axis = 0; axis < 6; ++axis) {
    for (int i = -steps; i <= steps; ++i) {
      for (int j = -steps; j <= steps; ++j) {
        Point direction;
        direction[axis % 3] = axis < 3 ? steps : -steps;
        direction[(axis + 1) % 3] = i;
        direction[(axis + 2) % 3] = j;
        points.push_back(shape.support(direction));
      }
    }
  }
  const HullData hull(std::move(points));
  return filled_moments(hull.points, hull.triangles);
}

VolumeMoments convex_moments(const Convex& shape) {
  if (shape.kind == CoreKind::hull)
    return filled_moments(shape.hull->points, shape.hull->triangles);
  if (shape.kind <= CoreKind::segment && shape.rounding == 0) return {};
  const auto [x, y, z] = shape.bounds().max;
  if (shape.kind == CoreKind::custom || x == 0 || y == 0 || z == 0) return sampled_moments(shape);

  const auto moments = [thickness = 4 / (1 / x + 1 / y + 1 / z)](double volume,
                                                                 const Point& squares) {
    return VolumeMoments{
        volume, {}, {{{squares[0], 0, 0}, {0, squares[1], 0}, {0, 0, squares[2]}}}, thickness};
  };
  const auto rod = [&, r = x](double half) {
    return moments(2 * pi * r * r * half, {r * r / 4, r * r / 4, half * half / 3});
  };
  if (shape.kind == CoreKind::box) return moments(8 * x * y * z, {x * x / 3, y * y / 3, z * z / 3});
  if (shape.kind == CoreKind::cylinder) return rod(z);
  if (shape.kind == CoreKind::cone) {
    VolumeMoments cone = moments(2 * pi * x * x * z / 3, 0.15 * Point{x * x, x * x, z * z});
    cone.center[2] = -z / 2;
    return cone;
  }
  if (shape.kind != CoreKind::segment)
    return moments(4 * pi * x * y * z / 3, 0.2 * Point{x * x, y * y, z * z});
  const double half = z - x;
  VolumeMoments capsule = moments(
      4 * pi * x * x * x / 3, {x * x / 5, x * x / 5, x * x / 5 + 0.75 * x * half + half * half});
  capsule.add(rod(half));
  return capsule;
}

}  // namespace

VolumeMoments volume_moments_of(const ShapeView& shape) {
  static constexpr VolumeMoments nothing{.thickness = infinity};
  return shape.visit(Overloads{[](const Convex& convex) { return convex_moments(convex); },
                               [](const HalfSpace&) { return nothing; },
                               [](const ModelData& model) { return model.volume_moments(); },
                               [](const Composite& composite) { return composite.moments(); }});
}

MassProperties with_mass(const VolumeMoments& moments, double mass) {
  MassProperties properties{mass, to_vec3(moments.center)};
  const Matrix& spread = moments.spread;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    properties.inertia(i, i) = mass * (spread[j][j] + spread[k][k]);
    properties.inertia(j, k) = properties.inertia(k, j) = 0 - mass * spread[j][k];
  }
  return properties;
}

}  // namespace detail

MassProperties mass_properties(ShapeRef shape, double density) {
  if (!(density > 0 && std::isfinite(density)))
    throw Error(ErrorCode::invalid_argument, "the density is not positive and finite");
  if (!detail::local_bounds(shape))
    throw Error(ErrorCode::invalid_shape, "a half-space or a height field has no finite mass");
  const detail::VolumeMoments moments = detail::volume_moments_of(shape);
  if (moments.volume == 0)
    throw Error(ErrorCode::invalid_shape, "a shape with no area has no mass");
  MassProperties properties = detail::with_mass(moments, density * moments.volume);
  if (!properties.inertia.allFinite())
    throw Error(ErrorCode::limit_exceeded, "the inertia is too large for a double");
  return properties;
}

}  // namespace graze
