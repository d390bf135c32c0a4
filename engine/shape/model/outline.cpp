#include "shape/model/outline.hpp"

#include <algorithm>

#include "base/public_types.hpp"
#include "convex/hull/hull.hpp"
#include "convex/vector.hpp"
#include "graze/mesh.hpp"
#include "mesh/edges.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {
namespace {

ConvexHull hull_of_used_vertices(const IndexedMesh& mesh) {
  std::vector<bool> is_taken(mesh.vertices.size());
  std::vector<Vec3> points;
  for (const auto& triangle : mesh.triangles) {
    for (const std::uint32_t vertex : triangle) {
      if (!is_taken[vertex]) points.push_back(to_vec3(mesh.vertices[vertex]));
      is_taken[vertex] = true;
    }
  }
  return ConvexHull(std::move(points));
}

bool lies_on_hull(const IndexedMesh& mesh, const Convex& hull) {
  const double scale = unit_scale(hull.size());
  for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
    const Triangle corners = mesh.triangle(i);
    const Point first = scale * (corners[1] - corners[0]);
    const Point second = scale * (corners[2] - corners[0]);
    const Point area = convex::stable_cross(first, second);
    const auto room_along = [&](const Point& direction) {
      return scale * dot(direction, hull.support(direction) - corners[0]);
    };
    // The rounding of its corners tilts a sliver, the more so the thinner it is.
    const double tilt =
        16 * epsilon * (1 + scale * norm1(corners[0])) * (length(first) + length(second));
    if (std::min(room_along(area), room_along(-area)) > 1e-11 * length(area) + tilt) return false;
  }
  return true;
}

/// Tells a hull's surface from a closed mesh that covers a part of it twice.
bool has_area_of(const ConvexHull& convex_hull, const IndexedMesh& mesh) {
  const Convex hull(convex_hull);
  const double scale = unit_scale(hull.size());
  const auto area = [scale](const std::vector<Point>& points, const auto& triangles) {
    double sum = 0;
    for (const auto& [a, b, c] : triangles) {
      sum += length(cross(scale * (points[b] - points[a]), scale * (points[c] - points[a])));
    }
    return sum;
  };
  const double whole = area(hull.hull->points, hull.hull->triangles);
  return std::abs(area(mesh.vertices, mesh.triangles) - whole) <= 1e-9 * whole;
}

std::vector<bool> triangles_facing_in(const ModelData& model, double scale) {
  const IndexedMesh& mesh = model.mesh;
  const std::span<const std::int8_t> sides = model.sides();
  const Point origin = mesh.triangle(0)[0];
  double volume = 0;
  for (std::uint32_t i = 0; i < sides.size(); ++i) {
    const auto [a, b, c] = mesh.triangle(i);
    volume += sides[i] * dot(scale * (a - origin), cross(scale * (b - a), scale * (c - a)));
  }
  std::vector<bool> is_in(sides.size());
  for (std::size_t i = 0; i < sides.size(); ++i) is_in[i] = sides[i] * volume < 0;
  return is_in;
}

}  // namespace

MeshOutline::MeshOutline(const ModelData& model)
    : hull(hull_of_used_vertices(model.mesh)),
      is_closed(model.options.solid ? model.is_all_solid()
                                    : Closure(welded(model.mesh.published())).is_closed()),
      fills_hull(is_closed && lies_on_hull(model.mesh, Convex(hull)) &&
                 has_area_of(hull, model.mesh)),
      is_turned(is_closed || model.options.solid
                    ? triangles_facing_in(model, unit_scale(Convex(hull).size()))
                    : std::vector<bool>(model.mesh.triangles.size())) {}

std::size_t MeshOutline::heap_bytes() const {
  const HullData& data = *Convex(hull).hull;
  return (data.points.capacity() + data.table.size()) * sizeof(Point) +
         data.triangles.capacity() * sizeof(data.triangles[0]) + is_turned.size() / 8;
}

Triangle MeshOutline::facing_out(const PlacedMesh& mesh, std::uint32_t index) const {
  Triangle corners = mesh.triangle(index);
  if (is_turned[index]) std::swap(corners[1], corners[2]);
  return corners;
}

std::vector<CornerNormals> corner_normals(const IndexedMesh& mesh, const MeshOutline& outline) {
  TriangleMesh joined = welded(mesh.published());
  std::vector<Point> sums(joined.vertices.size(), Point{0, 0, 0});
  for (std::uint32_t i = 0; i < joined.triangles.size(); ++i) {
    auto& vertices = joined.triangles[i];
    if (outline.is_turned[i]) std::swap(vertices[1], vertices[2]);
    const Triangle corners = outline.facing_out({mesh, identity_placement}, i);
    if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) continue;
    for (int k = 0; k < 3; ++k) {
      const Point from = unit_or_x(corners[(k + 1) % 3] - corners[k]);
      const Point to = unit_or_x(corners[(k + 2) % 3] - corners[k]);
      const Point turn = cross(from, to);
      const double sine = length(turn);
      // Corners on one line have no normal.
      if (sine < 0x1p-40) continue;
      sums[vertices[k]] = sums[vertices[k]] + (std::atan2(sine, dot(from, to)) / sine) * turn;
    }
  }
  std::vector<CornerNormals> normals(joined.triangles.size());
  for (std::size_t i = 0; i < normals.size(); ++i) {
    for (int k = 0; k < 3; ++k) {
      const Point normal = unit_or_x(sums[joined.triangles[i][k]]);
      normals[i][k] = {static_cast<float>(normal.x), static_cast<float>(normal.y),
                       static_cast<float>(normal.z)};
    }
  }
  return normals;
}

}  // namespace graze::detail
