// Voxels and height fields have the contacts of an excerpt: a mesh with no faces between cells.

#include <span>
#include <utility>

#include "query/composite/parts_against.hpp"
#include "query/contacts/pair_contacts.hpp"
#include "query/separation.hpp"
#include "shape/composite/grid.hpp"

namespace graze::detail {
namespace {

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
