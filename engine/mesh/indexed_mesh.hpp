#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/placement.hpp"

namespace graze {
struct TriangleMesh;
}

namespace graze::detail {

/// A valid mesh in plain numbers, as a model keeps it.
struct IndexedMesh {
  /// Throws as `validate` does. The vertices keep their numbers unless welding leaves fewer.
  explicit IndexedMesh(TriangleMesh mesh);
  static bool is_worth_welding(const TriangleMesh& mesh);

  /// The `chosen` triangles of `whole`, each with corners of its own.
  IndexedMesh(const IndexedMesh& whole, std::span<const std::uint32_t> chosen);

  /// A copy in the public types.
  TriangleMesh published() const;

  Triangle triangle(std::uint32_t index) const {
    const auto& [a, b, c] = triangles[index];
    return {vertices[a], vertices[b], vertices[c]};
  }

  std::size_t heap_bytes() const {
    return vertices.capacity() * sizeof(Point) + triangles.capacity() * sizeof(triangles[0]);
  }

  std::vector<Point> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

struct PlacedMesh {
  Triangle triangle(std::uint32_t index) const { return placement.to_world(mesh.triangle(index)); }

  const IndexedMesh& mesh;
  const Placement& placement;
};

}  // namespace graze::detail
