#pragma once

// The corners and ridges that stand out of a surface, and the directions in which each does. Only
// they can be the first to touch something: an edge within a flat face, or along a valley, cannot.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// Triangles that meet at less than this angle are one flat face.
inline constexpr double flat_angle = 1e-5;
/// Up to this angle they share a name, so that ids last on a face whose vertices were rounded.
inline constexpr double named_angle = 2e-3;

class MeshFeatures {
 public:
  using Direction = std::array<float, 3>;

  /// A vertex or an edge.
  struct Feature {
    std::uint32_t first_spoke = 0, spoke_count = 0;
    Direction outward{};     // Zero on a surface with two sides.
    std::uint32_t name = 0;  // All the edges between the same two flat faces share one.
    float sharpness = 0;     // About the angle of its sharpest ridge.
    bool is_rim = false;     // Of an open mesh.
  };

  /// Edge i runs from corner i to the next.
  struct Facet {
    std::array<std::uint32_t, 3> vertices, edges;  // Equal positions share a vertex.
    std::uint32_t face;                            // The flat face that it is part of.
    std::uint32_t shell;  // Its triangles are joined by edges that no third one has.
    // One bit for each corner or edge that stands out, set in just one of its triangles.
    std::uint8_t own_vertices = 0, own_edges = 0;
    std::int8_t side = 0;  // 1 if it faces out as given, -1 if it faces in, 0 if it has two sides.
    bool has_area = false;
  };

  using InsideTest = std::function<bool(const Point&)>;

  /// `sides` is that of `triangle_sides` for a solid, and empty for a surface.
  MeshFeatures(const IndexedMesh& mesh, std::span<const std::int8_t> sides,
               const InsideTest& is_inside);

  /// How steeply the surface beside a feature rises along a unit direction, as a sine. At 0 or
  /// less, the feature is the farthest point that way. Into a solid it is 1, and so it is far
  /// outside the few directions that a faint crease has, which is most likely rounding in a flat
  /// face.
  double rise(const Feature& feature, const Point& direction) const {
    const auto along = [&](const Direction& d) { return dot({d[0], d[1], d[2]}, direction); };
    double steepest = along(feature.outward) < -flat_angle ? 1 : -1;
    for (std::uint32_t i = 0; i < feature.spoke_count; ++i)
      steepest = std::max(steepest, along(spokes_[feature.first_spoke + i]));
    return steepest > 16 * feature.sharpness ? 1 : steepest;
  }

  std::size_t heap_bytes() const {
    return facets.capacity() * sizeof(Facet) + spokes_.capacity() * sizeof(Direction) +
           (vertices.capacity() + edges.capacity()) * sizeof(Feature);
  }

  std::vector<Facet> facets;
  std::vector<Feature> vertices, edges;
  bool has_several_shells = false;

 private:
  class Builder;

  // Unit vectors along the surface: from a vertex along its edges, from an edge across its faces.
  std::vector<Direction> spokes_;
};

}  // namespace graze::detail
