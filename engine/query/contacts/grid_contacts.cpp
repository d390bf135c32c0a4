// Voxels and height fields have the contacts of an excerpt: a mesh with no faces between cells.

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <utility>

#include "mesh/features.hpp"
#include "query/composite/parts_against.hpp"
#include "query/contacts/pair_contacts.hpp"
#include "query/separation.hpp"
#include "shape/composite/grid.hpp"

namespace graze::detail {
namespace {

std::uint64_t name_by_numbers(FeatureKind kind, const Point& numbers) {
  std::uint64_t name = feature_name(kind);
  for (int i = 0; i < 3; ++i)
    name = joint_name(name, std::bit_cast<std::uint64_t>(numbers[i] + 0.0));
  return name;
}

/// The same for directions that differ only by rounding, with rare exceptions.
std::uint64_t name_by_direction(FeatureKind kind, const Point& direction) {
  const Point fine = 0x1p12 * unit_or_x(direction);
  return name_by_numbers(kind, {std::round(fine.x), std::round(fine.y), std::round(fine.z)});
}

/// A mesh names its features by their numbers, which differ from one excerpt to the next. This
/// names a face by its normal, a corner by its place, and an edge by its direction.
std::uint64_t lasting_name(const ModelData& mesh, const Candidate& candidate, const Placement& at) {
  const MeshFeatures::Facet& facet = mesh.features().facets[candidate.triangles[0]];
  const Triangle corners = mesh.mesh.triangle(candidate.triangles[0]);
  if (candidate.features[0] == feature_name(FeatureKind::face, facet.face))
    return name_by_direction(FeatureKind::face,
                             cross(corners[1] - corners[0], corners[2] - corners[0]));
  const Point point = at.to_local(candidate.point - (0.5 * candidate.gap) * candidate.normal);
  std::pair<double, Point> nearest_edge{infinity, {}};
  for (int i = 0; i < 3; ++i) {
    if (candidate.features[0] == feature_name(FeatureKind::vertex, facet.vertices[i]))
      return name_by_numbers(FeatureKind::vertex, corners[i]);
    const auto [from, to] = std::minmax(corners[i], corners[(i + 1) % 3]);
    const Point along = unit_or_x(to - from);
    nearest_edge = std::min(nearest_edge, {length(cross(along, point - from)), along});
  }
  return name_by_direction(FeatureKind::edge, nearest_edge.second);
}

/// Returns false if the excerpt would be too large.
bool add_excerpt_contacts(const Operand& a, const Operand& b, const Bounds& near, double margin,
                          Candidates& found) {
  const Grid& grid = *grid_of(a.shape);
  const std::size_t first = found.size();
  std::size_t most_triangles = Grid::largest_excerpt;
  for (double spare = grid.cell_size();; most_triangles = Grid::largest_grown_excerpt) {
    const auto excerpt = grid.excerpt(near.grown(spare), most_triangles);
    if (!excerpt) return false;
    const Operand mesh(ShapeRef(excerpt->model), a.placement);
    add_candidates(mesh, b, lengths_of(mesh, b, margin), found);
    // A way out through one of the excerpt's own sides is at least `spare` long.
    const double depth = -least_gap_of_lowest(std::span(found).subspan(first));
    if (depth >= spare && b.shape.half_space() == nullptr) {
      found.resize(first);
      spare = 2 * depth;
      continue;
    }
    for (Candidate& candidate : std::span(found).subspan(first)) {
      if (candidate.triangles[0] != no_index)
        candidate.features[0] = lasting_name(*mesh.shape.model(), candidate, a.placement);
      const std::uint32_t triangle = std::exchange(candidate.triangles[0], no_index);
      candidate.parts[0] =
          triangle != no_index
              ? excerpt->names[triangle]
              : separation(a, {Convex(candidate.point), identity_placement}, {}).parts[0];
    }
    return true;
  }
}

}  // namespace

void add_grid_contacts(const Operand& a, const Operand& b, const Lengths& lengths,
                       Candidates& found) {
  const double reach = lengths.margin + lengths.noise;
  if (local_bounds(a.shape) || local_bounds(b.shape)) {
    const auto near = PartsAgainst({*a.shape.composite(), a.placement}, b).region_within(reach);
    if (!near || add_excerpt_contacts(a, b, *near, lengths.margin, found)) return;
  }
  const Nearest whole = signed_separation(a, b);
  if (whole.separation.distance > reach) return;
  found.push_back(witness(whole.separation));
  found.back().triangles = whole.triangles;
  found.back().parts = whole.parts;
}

}  // namespace graze::detail
