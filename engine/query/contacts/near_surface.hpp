#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/relief.hpp"
#include "query/contacts/candidate.hpp"
#include "query/model_data.hpp"

namespace graze::detail {

/// A triangle in the world frame. Edge i runs from corner i to the next.
struct NearFacet {
  const Point& end(int edge) const { return corners[edge == 2 ? 0 : edge + 1]; }
  bool has_side(double sign) const { return relief->has_area && sign * relief->side >= 0; }

  /// Whether the point lies over the triangle, or within `slack` of doing so.
  bool is_under(const Point& point, double slack) const {
    for (int i = 0; i < 3; ++i) {
      if (dot(cross(normal, along[i]), point - corners[i]) < -slack) return false;
    }
    return true;
  }

  Triangle corners;
  Point normal;                // Unit, by the winding.
  std::array<Point, 3> along;  // Unit vectors.
  std::array<double, 3> lengths;
  const Relief::Facet* relief;
  std::uint32_t triangle;
};

/// A point on a corner or an edge of a facet.
struct Spot {
  const NearFacet& facet;
  FeatureKind kind;
  int index;
  Point point;
};

/// The point at `way` from the start of an edge, or the corner if that is within `slack` or beyond.
Spot spot_on_edge(const NearFacet& facet, int edge, double way, double slack);

/// The triangles of a model that are near another shape.
class NearSurface {
 public:
  NearSurface(const PlacedModel& model, double noise);

  /// Lists the triangles, and replaces each by its place in the list.
  void assign(std::span<std::uint32_t> triangles);

  const std::vector<NearFacet>& facets() const { return facets_; }

  /// `Relief::rise`, for a unit direction in the world frame.
  double rise(const Spot& spot, const Point& direction) const {
    const Relief::Feature& feature = feature_at(spot);
    const double own = relief_.rise(feature, placement_.unrotated(direction));
    return feature.is_rim && own <= gentle_rise ? rise_at_rim(spot, direction, own) : own;
  }

  std::uint64_t name(const Spot& spot) const {
    return feature_name(spot.kind, feature_at(spot).name);
  }

 private:
  const Relief::Feature& feature_at(const Spot& spot) const {
    const Relief::Facet& facet = *spot.facet.relief;
    return spot.kind == FeatureKind::vertex ? relief_.vertices[facet.vertices[spot.index]]
                                            : relief_.edges[facet.edges[spot.index]];
  }

  double rise_at_rim(const Spot& spot, const Point& direction, double own) const;

  const IndexedMesh& mesh_;
  const Relief& relief_;
  Placement placement_;
  double noise_;
  std::vector<NearFacet> facets_;
};

const Relief& relief_of(const ModelData& model);

}  // namespace graze::detail
