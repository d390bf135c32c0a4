#include "shape/mass.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "convex/hull/hull.hpp"
#include "graze/error.hpp"
#include "mesh/edges.hpp"
#include "mesh/weld.hpp"
#include "query/contacts/near_surface.hpp"
#include "shape/compound.hpp"

namespace graze {
namespace detail {
namespace {

using std::numbers::pi;

Bulk model_bulk(const ModelData& model) {
  const IndexedMesh& mesh = model.mesh;
  if (!model.options.solid && !Closure(welded(mesh.published())).is_closed())
    return shell_bulk(mesh.vertices, mesh.triangles);
  std::vector<std::int8_t> sides(model.sides().begin(), model.sides().end());
  if (model.options.solid) {
    // The relief knows which way each shell is wound, unless it lies within another.
    const auto& facets = relief_of(model).facets;
    const bool is_known = std::ranges::none_of(facets, [](const auto& f) { return f.side == 0; });
    if (is_known) std::ranges::transform(facets, sides.begin(), &Relief::Facet::side);
  }
  return filled_bulk(mesh.vertices, mesh.triangles, sides);
}

/// From the hull of its support points over a lattice of directions.
Bulk sampled_bulk(const Convex& shape) {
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
  return filled_bulk(hull.points, hull.triangles);
}

Bulk convex_bulk(const Convex& shape) {
  if (shape.kind == CoreKind::hull) return filled_bulk(shape.hull->points, shape.hull->triangles);
  const auto [x, y, z] = shape.bounds().max;
  if (shape.kind == CoreKind::custom || x == 0 || y == 0 || z == 0) return sampled_bulk(shape);

  const auto bulk = [thickness = 4 / (1 / x + 1 / y + 1 / z)](double volume, const Point& squares) {
    return Bulk{
        volume, {}, {{{squares[0], 0, 0}, {0, squares[1], 0}, {0, 0, squares[2]}}}, thickness};
  };
  const auto rod = [&, r = x](double half) {
    return bulk(2 * pi * r * r * half, {r * r / 4, r * r / 4, half * half / 3});
  };
  if (shape.kind == CoreKind::box) return bulk(8 * x * y * z, {x * x / 3, y * y / 3, z * z / 3});
  if (shape.kind == CoreKind::cylinder) return rod(z);
  if (shape.kind == CoreKind::cone) {
    Bulk cone = bulk(2 * pi * x * x * z / 3, 0.15 * Point{x * x, x * x, z * z});
    cone.center[2] = -z / 2;
    return cone;
  }
  if (shape.kind != CoreKind::segment)
    return bulk(4 * pi * x * y * z / 3, 0.2 * Point{x * x, y * y, z * z});
  const double half = z - x;
  Bulk capsule = bulk(4 * pi * x * x * x / 3,
                      {x * x / 5, x * x / 5, x * x / 5 + 0.75 * x * half + half * half});
  capsule.add(rod(half));
  return capsule;
}

}  // namespace

Bulk bulk_of(ShapeRef shape) {
  Bulk bulk{.thickness = std::numeric_limits<double>::infinity()};
  if (const auto* model = shape.get_if<Model>()) {
    const ModelData& data = ModelData::of(*model);
    return data.lazy_bulk.get([&] { return model_bulk(data); });
  }
  if (const auto* compound = shape.get_if<Compound>()) {
    const CompoundData& data = CompoundData::of(*compound);
    for (std::size_t i = 0; i < data.parts.size(); ++i)
      bulk.add(bulk_of(data.parts[i].shape).placed(data.placed_parts[i].placement));
    return bulk;
  }
  return shape.type() == ShapeType::half_space ? bulk : convex_bulk(convex_of(shape));
}

MassProperties with_mass(const Bulk& bulk, double mass) {
  MassProperties properties{mass, to_vec3(bulk.center)};
  const Matrix& spread = bulk.spread;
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
    throw Error(ErrorCode::invalid_shape, "a half-space has no finite mass");
  const detail::Bulk bulk = detail::bulk_of(shape);
  if (bulk.volume == 0) throw Error(ErrorCode::invalid_shape, "a shape with no area has no mass");
  MassProperties properties = detail::with_mass(bulk, density * bulk.volume);
  if (!properties.inertia.allFinite())
    throw Error(ErrorCode::limit_exceeded, "the inertia is too large for a double");
  return properties;
}

}  // namespace graze
