#pragma once

// The corners and ridges that stand out of a surface, and the directions in which each does. Only
// they can be the first to touch something: an edge within a flat face, or along a valley, cannot.

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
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
  /// Edge i runs from corner i to the next.
  struct Facet {
    std::array<std::uint32_t, 3> vertices;  // Of the mesh. Equal positions share one.
    std::uint32_t face;                     // The flat face that it is part of.
    std::uint32_t shell;        // Its triangles are joined by edges that no third one has.
    std::uint32_t first_ridge;  // Of those that it owns.
    // One bit for each corner or edge that stands out, set in just one of its triangles.
    std::uint8_t own_vertices = 0, own_edges = 0;
    std::int8_t side = 0;  // 1 if it faces out as given, -1 if it faces in, 0 if it has two sides.
    bool has_area = false;
  };

  /// How steeply the surface beside a feature rises along a unit direction, as a sine. At 0 or
  /// less, the feature is the farthest point that way. Into a solid it is 1, and so it is far
  /// outside the few directions that a faint crease has, which is most likely rounding in a flat
  /// face.
  struct Rise {
    double sine;
    bool is_rim;  // The feature is on that of an open mesh.
  };

  using InsideTest = std::function<bool(const Point&)>;

  /// `sides` is that of `triangle_sides` for a solid, and empty for a surface. The mesh must stay
  /// where it is, and as it is.
  MeshFeatures(const IndexedMesh& mesh, std::span<const std::int8_t> sides,
               const InsideTest& is_inside);

  Rise rise_at_corner(std::uint32_t vertex, const Point& direction) const;

  /// For an edge that the facet owns. `inward` and `upward` are the parts of the direction across
  /// the edge into the facet, and along the facet's normal as it is wound.
  Rise rise_at_ridge(const Facet& facet, int edge, const Point& direction, double inward,
                     double upward) const;

  /// All the edges between the same two flat faces share one.
  std::uint32_t name_of_ridge(const Facet& facet, int edge) const {
    const Ridge& ridge = ridge_of(facet, edge);
    return ridge.bend == junction_bend ? junctions_[ridge.name].name : ridge.name;
  }

  /// For an owned edge on a rim: whether a triangle other than its owner has it too.
  bool is_on_rim(const Facet& facet, int edge, std::uint32_t triangle) const;

  /// The vertices that share an edge with one.
  std::span<const std::uint32_t> neighbours(std::uint32_t vertex) const {
    return {neighbours_.data() + vertices_[vertex].first_neighbour,
            neighbours_.data() + vertices_[vertex + 1].first_neighbour};
  }

  /// The third corners of the two triangles along an edge. There is no answer unless one of its
  /// ends has a single closed fan of a few triangles, each with an area.
  std::optional<std::array<std::uint32_t, 2>> apexes(std::uint32_t from, std::uint32_t to) const;

  void prefetch_features(const Facet& facet) const {
    __builtin_prefetch(ridges_.data() + facet.first_ridge);
    for (const std::uint32_t vertex : facet.vertices) __builtin_prefetch(&vertices_[vertex]);
  }

  std::size_t heap_bytes() const;

  std::vector<Facet> facets;
  bool has_several_shells = false;
  bool has_rim = false;

 private:
  class Builder;
  using Direction = std::array<float, 3>;

  struct Vertex {
    std::uint32_t first_neighbour = 0;
    Direction outward{};  // Zero on a surface with two sides.
    float sharpness = 0;  // About the angle of its sharpest ridge.
    bool is_rim = false;
    bool has_fan = false;  // Its neighbours are in order around it.
  };

  struct Ridge {
    /// The tangent of half the angle by which the other triangle turns towards the owner's normal.
    float bend;
    std::uint32_t name;  // Or the index of its junction.
  };
  static constexpr float rim_bend = std::numeric_limits<float>::infinity();
  static constexpr float junction_bend = -rim_bend;

  /// A ridge that no one angle describes, such as that of three triangles.
  struct Junction {
    std::uint32_t first_wing, wing_count, first_triangle, triangle_count;
    Direction outward;
    std::uint32_t name;
    float sharpness;
    bool is_rim;
  };

  const Ridge& ridge_of(const Facet& facet, int edge) const {
    const unsigned earlier = facet.own_edges & ((1U << edge) - 1);
    return ridges_[facet.first_ridge + (earlier & 1) + (earlier >> 1)];
  }

  const Point* points_;
  std::vector<Vertex> vertices_;  // One more ends the last one's neighbours.
  std::vector<std::uint32_t> neighbours_;
  std::vector<Ridge> ridges_;
  std::vector<Junction> junctions_;
  std::vector<Direction> wings_;  // Unit vectors from a junction across its triangles.
  std::vector<std::uint32_t> junction_triangles_;
};

}  // namespace graze::detail
