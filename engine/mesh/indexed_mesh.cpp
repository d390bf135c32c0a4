#include "mesh/indexed_mesh.hpp"

#include <algorithm>
#include <utility>

#include "geometry/placement.hpp"
#include "mesh/validate.hpp"
#include "mesh/weld.hpp"

namespace graze::detail {

IndexedMesh::IndexedMesh(TriangleMesh mesh) {
  validate(mesh);
  // A connected surface has half as many vertices as triangles. Where each triangle brings its
  // own three, as in STL, welding saves half of the model's memory.
  if (mesh.vertices.size() > mesh.triangles.size()) mesh = welded(mesh);
  vertices.resize(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, vertices.begin(), to_point);
  triangles = std::move(mesh.triangles);
  triangles.shrink_to_fit();
}

TriangleMesh IndexedMesh::published() const {
  TriangleMesh copy{std::vector<Vec3>(vertices.size()), triangles};
  std::ranges::transform(vertices, copy.vertices.begin(), to_vec3);
  return copy;
}

}  // namespace graze::detail
