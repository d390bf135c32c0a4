#pragma once

// What depth derives from a mesh, once, when the mesh first overlaps something.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "graze/shapes.hpp"
#include "shape/model/model_data.hpp"

namespace graze::detail {

struct MeshOutline {
  explicit MeshOutline(const ModelData& model);

  std::size_t heap_bytes() const;

  /// Triangle `index`, wound to face out of the mesh if that is closed, or else as it was given.
  Triangle facing_out(const PlacedMesh& mesh, std::uint32_t index) const;

  ConvexHull hull;
  bool is_closed;
  bool fills_hull;  // It is the whole surface of its hull, and nothing else.
  std::vector<bool> is_turned;
};

/// For each corner of each triangle as `facing_out` gives them, the mean of the normals round that
/// point, weighted by angle so that it does not depend on how faces are cut into triangles.
std::vector<CornerNormals> corner_normals(const IndexedMesh& mesh, const MeshOutline& outline);

}  // namespace graze::detail
