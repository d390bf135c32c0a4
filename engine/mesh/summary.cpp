#include "graze/mesh.hpp"
#include "mesh/edges.hpp"
#include "mesh/seal/seal.hpp"
#include "mesh/validate.hpp"
#include "mesh/weld.hpp"

namespace graze {

MeshSummary summarize(const TriangleMesh& mesh) {
  detail::validate(mesh);
  const TriangleMesh merged = detail::welded(mesh);
  const std::vector<Vec3>& vertices = merged.vertices;

  MeshSummary summary;
  summary.triangles = merged.triangles.size();
  summary.vertices = vertices.size();
  summary.min = summary.max = vertices.front();
  for (const Vec3& vertex : vertices) {
    summary.min = summary.min.cwiseMin(vertex);
    summary.max = summary.max.cwiseMax(vertex);
  }
  for (const auto& [a, b, c] : merged.triangles) {
    summary.area += (vertices[b] - vertices[a]).cross(vertices[c] - vertices[a]).norm() / 2;
  }
  const detail::Closure closure(merged);
  summary.open_edges = closure.open_edges;
  summary.closed = closure.is_closed();
  summary.has_inside = summary.closed;
  if (!summary.closed) {
    detail::IndexedMesh sealed(merged);
    summary.has_inside = detail::seal_gaps(sealed).has_value();
  }
  return summary;
}

}  // namespace graze
