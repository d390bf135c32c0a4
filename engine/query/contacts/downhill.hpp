#pragma once

// Walks two points over their meshes, from feature to feature, until no step brings them nearer.
// It takes time in proportion to the edges that they cross, and reads no tree.

#include <array>
#include <cstdint>
#include <optional>

#include "shape/model/model_data.hpp"

namespace graze::detail {

/// A point within a corner, an edge or a triangle of a mesh.
struct MeshPoint {
  /// The middle of those corners of a triangle whose bits are set.
  static MeshPoint amid(const ModelData& model, std::uint32_t triangle, unsigned corners);

  Point position(const IndexedMesh& mesh) const {
    Point sum = weights[0] * mesh.vertices[vertices[0]];
    for (int i = 1; i < count; ++i) sum = sum + weights[i] * mesh.vertices[vertices[i]];
    return sum;
  }

  /// The same for all points of one feature.
  std::uint64_t name() const;

  std::array<std::uint32_t, 3> vertices{};  // As `MeshFeatures` numbers them.
  std::array<double, 3> weights{};
  int count = 0;
};

/// A point on each of two meshes, and the normal from the first to the second, in its frame.
struct PointPair {
  std::array<MeshPoint, 2> points;
  Point normal;
};

/// Where the gap is least near `start`, with `b` at a placement in the frame of `a`. Surfaces that
/// are nearer than `room` there, or cross, are first parted along the start's normal. There is no
/// answer if the way leads along a rim or a junction, or is very long.
std::optional<PointPair> walk_downhill(const ModelData& a, const ModelData& b,
                                       const Placement& of_b, const PointPair& start, double room);

}  // namespace graze::detail
