#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/features.hpp"
#include "query/contacts/candidate.hpp"
#include "shape/model/model_data.hpp"

namespace graze::detail {

/// How far beside its partner a feature may lie. One that is sunk may by its depth, and one that is
/// clear may be over the crack between two triangles that count as one flat face.
inline double slack_beside(double gap) { return gap < 0 ? -gap : 2 * flat_angle * gap; }

/// A triangle in the world frame. Edge i runs from corner i to the next.
struct NearFacet {
  const Point& end(int edge) const { return corners[edge == 2 ? 0 : edge + 1]; }
  bool has_side(double sign) const { return features->has_area && sign * features->side >= 0; }

  /// Whether the point lies over the triangle, or within `slack` of doing so.
  bool is_under(const Point& point, double slack) const {
    bool is_inside = true;
    bool is_by_edge = false;
    for (int i = 0; i < 3; ++i) {
      const double inward = dot(cross(normal, along[i]), point - corners[i]);
      if (inward < -slack) return false;
      if (inward >= 0) continue;
      // The lines of a sliver's edges stay within the slack far beyond its tip.
      const double way = dot(along[i], point - corners[i]);
      is_inside = false;
      is_by_edge |= way >= -slack && way <= lengths[i] + slack;
    }
    return is_inside || is_by_edge;
  }

  Triangle corners;
  Point normal;                // Unit, by the winding.
  std::array<Point, 3> along;  // Unit vectors.
  std::array<double, 3> lengths;
  const MeshFeatures::Facet* features;
  std::uint32_t triangle;
};

/// A point on a corner or an edge of a facet.
struct Spot {
  /// Several edges end at one corner, and only one facet needs to test it.
  bool is_owned() const {
    return kind == FeatureKind::edge || (facet.features->own_vertices >> index & 1) != 0;
  }

  /// One bit for each corner of its feature.
  std::uint8_t corners() const {
    const unsigned bits = (kind == FeatureKind::vertex ? 1U : 3U) << index;
    return static_cast<std::uint8_t>((bits | bits >> 3) & 7);
  }

  const NearFacet& facet;
  FeatureKind kind;
  int index;
  Point point;
};

/// The point at `way` from the start of an edge, or the corner if that is within `slack` or beyond.
inline Spot spot_on_edge(const NearFacet& facet, int edge, double way, double slack) {
  if (way <= slack) return {facet, FeatureKind::vertex, edge, facet.corners[edge]};
  if (way >= facet.lengths[edge] - slack)
    return {facet, FeatureKind::vertex, (edge + 1) % 3, facet.end(edge)};
  return {facet, FeatureKind::edge, edge, facet.corners[edge] + way * facet.along[edge]};
}

/// The triangles of a model that are near another shape.
class NearSurface {
 public:
  NearSurface(const PlacedModel& model, double noise);

  /// Empties the list, and makes room for so many triangles. It is whole if it will have all those
  /// around each rim that is asked about, which saves a search for them.
  void clear(std::size_t most, bool is_whole = true);

  /// Where a triangle comes in the list, to which it is added if it is new.
  std::uint32_t place_of(std::uint32_t triangle) {
    std::uint32_t& place = places_[slot_of(triangle)];
    if (place == no_index) place = add(triangle);
    return place;
  }

  const std::vector<NearFacet>& facets() const { return facets_; }

  void prefetch(std::uint32_t triangle) const { __builtin_prefetch(&features_.facets[triangle]); }

  /// The sine of `MeshFeatures::Rise`, for a unit direction in the world frame.
  double rise(const Spot& spot, const Point& direction) const {
    const NearFacet& facet = spot.facet;
    const Point local = placement_.unrotated(direction);
    const auto [own, is_rim] =
        spot.kind == FeatureKind::vertex
            ? features_.rise_at_corner(facet.features->vertices[spot.index], local)
            : features_.rise_at_ridge(*facet.features, spot.index, local,
                                      dot(cross(facet.normal, facet.along[spot.index]), direction),
                                      dot(facet.normal, direction));
    return is_rim && own <= gentle_rise ? rise_at_rim(spot, direction, own) : own;
  }

  std::uint64_t name(const Spot& spot) const {
    const MeshFeatures::Facet& facet = *spot.facet.features;
    return feature_name(spot.kind, spot.kind == FeatureKind::vertex
                                       ? facet.vertices[spot.index]
                                       : features_.name_of_ridge(facet, spot.index));
  }

 private:
  /// The slot of `places_` that has the triangle, or the empty one that would take it.
  std::size_t slot_of(std::uint32_t triangle) const {
    for (std::size_t probe = (triangle * std::uint64_t{0x9e3779b97f4a7c15}) >> 32;; ++probe) {
      const std::size_t slot = probe & (places_.size() - 1);
      if (places_[slot] == no_index || facets_[places_[slot]].triangle == triangle) return slot;
    }
  }

  double slack_of(const NearFacet& facet) const;
  NearFacet placed(std::uint32_t triangle) const;
  std::uint32_t add(std::uint32_t triangle);
  double rise_at_rim(const Spot& spot, const Point& direction, double own) const;

  const ModelData& model_;
  const MeshFeatures& features_;
  Placement placement_;
  double noise_;
  double widest_slack_ = 0;
  bool is_whole_ = true;
  std::vector<NearFacet> facets_;
  std::vector<std::uint32_t> places_;  // A hash table, by triangle.
};

}  // namespace graze::detail
