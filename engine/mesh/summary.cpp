#include <algorithm>

#include "graze/mesh.hpp"
#include "mesh/validate.hpp"
#include "mesh/weld.hpp"

namespace graze {
namespace {

std::size_t count_open_edges(const TriangleMesh& mesh) {
  std::vector<std::uint64_t> edges;
  edges.reserve(3 * mesh.triangles.size());
  for (const auto& triangle : mesh.triangles) {
    for (int i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(triangle[i], triangle[(i + 1) % 3]);
      if (low != high) edges.push_back(std::uint64_t{low} << 32 | high);
    }
  }
  std::ranges::sort(edges);
  std::size_t open = 0;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (i + 1 < edges.size() && edges[i] == edges[i + 1]) {
      ++i;
    } else {
      ++open;
    }
  }
  return open;
}

}  // namespace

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
  summary.open_edges = count_open_edges(merged);
  summary.closed = summary.open_edges == 0 && summary.area > 0;
  return summary;
}

}  // namespace graze
