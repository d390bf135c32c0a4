#include "mesh/weld.hpp"

#include <algorithm>
#include <utility>

namespace graze::detail {

TriangleMesh welded(const TriangleMesh& mesh) {
  constexpr std::uint32_t no_vertex = UINT32_MAX;
  DistinctPositions<Vec3> distinct(std::min(mesh.vertices.size(), 3 * mesh.triangles.size()));
  std::vector<std::uint32_t> new_index(mesh.vertices.size(), no_vertex);
  TriangleMesh result{{}, mesh.triangles};
  for (auto& triangle : result.triangles) {
    for (std::uint32_t& index : triangle) {
      if (new_index[index] == no_vertex)
        new_index[index] = distinct.number_of(mesh.vertices[index]);
      index = new_index[index];
    }
  }
  result.vertices = std::move(distinct.positions);
  result.vertices.shrink_to_fit();
  return result;
}

}  // namespace graze::detail
