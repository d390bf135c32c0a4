#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "graze/pose.hpp"

namespace graze {

/// The most triangles that one mesh may hold.
inline constexpr std::size_t max_triangles = std::size_t{1} << 27;

/// A triangle soup. It may be open, non-manifold, duplicated or degenerate.
struct TriangleMesh {
  std::vector<Vec3> vertices;                           ///< They may repeat, or go unused.
  std::vector<std::array<std::uint32_t, 3>> triangles;  ///< Indices into `vertices`.
};

/// What a mesh holds. Vertices at one position count as one, and unused vertices are left out.
struct MeshSummary {
  std::size_t triangles = 0;   ///< Degenerate and repeated ones too.
  std::size_t vertices = 0;    ///< The distinct positions that triangles use.
  double area = 0;             ///< The sum over all triangles.
  Vec3 min = Vec3::Zero();     ///< The least corner of the bounding box.
  Vec3 max = Vec3::Zero();     ///< Its greatest corner.
  std::size_t open_edges = 0;  ///< Edges that an odd number of triangles use.
  bool closed = false;         ///< There is some area and no open edge.
  bool has_inside = false;     ///< It is closed or nearly so, and `ModelOptions::solid` accepts it.
};

/// Measures a mesh. Throws `Error` for a mesh that `Model` would refuse.
MeshSummary summarize(const TriangleMesh& mesh);

}  // namespace graze
