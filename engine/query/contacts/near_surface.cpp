#include "query/contacts/near_surface.hpp"

#include <algorithm>
#include <bit>

#include "query/solid.hpp"

namespace graze::detail {

const Relief& relief_of(const ModelData& model) {
  return model.lazy_relief.get([&] {
    return Relief(model.mesh, model.options.solid ? model.sides() : std::span<const std::int8_t>(),
                  [&](const Point& point) {
                    return model_contains({model, identity_placement}, point);
                  });
  });
}

NearSurface::NearSurface(const PlacedModel& model, double noise)
    : mesh_(model.data.mesh),
      relief_(relief_of(model.data)),
      placement_(model.placement),
      noise_(noise) {}

void NearSurface::clear(std::size_t most) {
  most = std::min(most, mesh_.triangles.size());
  facets_.clear();
  facets_.reserve(std::min<std::size_t>(most, 64));
  places_.assign(std::bit_ceil(2 * most + 1), no_index);
}

std::uint32_t NearSurface::add(std::uint32_t triangle) {
  NearFacet facet;
  facet.corners = placement_.to_world(mesh_.triangle(triangle));
  for (int i = 0; i < 3; ++i) {
    const Point edge = facet.end(i) - facet.corners[i];
    facet.along[i] = normalised(edge);
    facet.lengths[i] = dot(edge, facet.along[i]);
  }
  facet.normal = normalised(cross(facet.along[0], facet.along[1]));
  facet.relief = &relief_.facets[triangle];
  facet.triangle = triangle;
  facets_.push_back(facet);
  return static_cast<std::uint32_t>(facets_.size() - 1);
}

// Tiles that meet at a T, or overlap, share no edge. A rim that lies on another tile is no rim.
double NearSurface::rise_at_rim(const Spot& spot, const Point& direction, double own) const {
  const Relief::Facet& owner = *spot.facet.relief;
  for (const NearFacet& other : facets_) {
    const double slack = noise_ + flat_angle * std::ranges::min(other.lengths);
    if (std::abs(dot(other.normal, spot.point - other.corners[0])) > slack ||
        !other.relief->has_area || !other.is_under(spot.point, slack))
      continue;
    const bool is_joined =
        spot.kind == FeatureKind::vertex
            ? std::ranges::count(other.relief->vertices, owner.vertices[spot.index]) > 0
            : std::ranges::count(other.relief->edges, owner.edges[spot.index]) > 0;
    if (is_joined) continue;
    if (own > level_rise) return 1;
    for (const Point& corner : other.corners) {
      if (dot(direction, corner - spot.point) > level_rise * std::ranges::max(other.lengths))
        return 1;
    }
  }
  return own;
}

}  // namespace graze::detail
