#include "mesh/weld.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "mesh/sample.hpp"

namespace graze::detail {
namespace {

constexpr std::uint32_t no_vertex = std::numeric_limits<std::uint32_t>::max();

std::uint64_t position_hash(const Vec3& position) {
  std::uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // Adding zero gives -0 the bits of +0.
    hash = scrambled(hash ^ std::bit_cast<std::uint64_t>(position[axis] + 0.0));
  }
  return hash >> 32;
}

}  // namespace

TriangleMesh welded(const TriangleMesh& mesh) {
  const std::size_t most_vertices = std::min(mesh.vertices.size(), 3 * mesh.triangles.size());
  std::vector<std::uint32_t> table(std::bit_ceil(most_vertices + most_vertices / 2 + 1), no_vertex);
  std::vector<std::uint32_t> new_index(mesh.vertices.size(), no_vertex);
  TriangleMesh result{{}, mesh.triangles};

  const auto find_or_add = [&](const Vec3& position) {
    for (std::size_t probe = position_hash(position);; ++probe) {
      std::uint32_t& entry = table[probe & (table.size() - 1)];
      if (entry == no_vertex) {
        entry = static_cast<std::uint32_t>(result.vertices.size());
        result.vertices.push_back(position);
      }
      if (result.vertices[entry] == position) return entry;
    }
  };
  for (auto& triangle : result.triangles) {
    for (std::uint32_t& index : triangle) {
      if (new_index[index] == no_vertex) new_index[index] = find_or_add(mesh.vertices[index]);
      index = new_index[index];
    }
  }
  result.vertices.shrink_to_fit();
  return result;
}

}  // namespace graze::detail
