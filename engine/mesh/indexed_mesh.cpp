#include "mesh/indexed_mesh.hpp"

#include <algorithm>
#include <utility>

#include "base/public_types.hpp"
#include "mesh/validate.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {

// A connected surface has half as many vertices as triangles. Where each triangle brings its own
// three, as in STL, welding saves half of the model's memory.
bool IndexedMesh::is_worth_welding(const TriangleMesh& mesh) {
  return mesh.vertices.size() > mesh.triangles.size();
}

IndexedMesh::IndexedMesh(TriangleMesh mesh) {
  validate(mesh);
  if (is_worth_welding(mesh)) {
    TriangleMesh merged = welded(mesh);
    if (merged.vertices.size() < mesh.vertices.size()) mesh = std::move(merged);
  }
  vertices.resize(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, vertices.begin(), to_point);
  triangles = std::move(mesh.triangles);
  triangles.shrink_to_fit();
}

IndexedMesh::IndexedMesh(const IndexedMesh& whole, std::span<const std::uint32_t> chosen) {
  vertices.reserve(3 * chosen.size());
  triangles.reserve(chosen.size());
  for (const std::uint32_t index : chosen) {
    const auto first = static_cast<std::uint32_t>(vertices.size());
    for (const Point& corner : whole.triangle(index)) vertices.push_back(corner);
    triangles.push_back({first, first + 1, first + 2});
  }
}

TriangleMesh IndexedMesh::published() const {
  TriangleMesh copy{std::vector<Vec3>(vertices.size()), triangles};
  std::ranges::transform(vertices, copy.vertices.begin(), to_vec3);
  return copy;
}

}  // namespace graze::detail
