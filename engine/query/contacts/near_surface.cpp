#include "query/contacts/near_surface.hpp"

#include <algorithm>
#include <bit>

#include "query/distance/mesh_nearest.hpp"
#include "query/solid.hpp"

namespace graze::detail {
namespace {

// Among more facets than this, a search of the tree finds those under a point sooner than a scan.
constexpr std::size_t most_scanned_facets = 256;

}  // namespace

NearSurface::NearSurface(const PlacedModel& model, double noise)
    : model_(model.data),
      features_(model.data.features()),
      placement_(model.placement),
      noise_(noise) {}

void NearSurface::clear(std::size_t most, bool is_whole) {
  is_whole_ = is_whole;
  most = std::min(most, model_.mesh.triangles.size());
  facets_.clear();
  widest_slack_ = 0;
  facets_.reserve(std::min<std::size_t>(most, 64));
  places_.assign(std::bit_ceil(2 * most + 1), no_index);
}

double NearSurface::slack_of(const NearFacet& facet) const {
  return noise_ + flat_angle * std::ranges::min(facet.lengths);
}

NearFacet NearSurface::placed(std::uint32_t triangle) const {
  NearFacet facet;
  facet.features = &features_.facets[triangle];
  features_.prefetch_features(*facet.features);
  for (int i = 0; i < 3; ++i)
    facet.corners[i] = placement_.to_world(model_.mesh.vertices[facet.features->vertices[i]]);
  for (int i = 0; i < 3; ++i) {
    const Point edge = facet.end(i) - facet.corners[i];
    facet.along[i] = normalised(edge);
    facet.lengths[i] = dot(edge, facet.along[i]);
  }
  facet.normal = normalised(cross(facet.along[0], facet.along[1]));
  facet.triangle = triangle;
  return facet;
}

std::uint32_t NearSurface::add(std::uint32_t triangle) {
  facets_.push_back(placed(triangle));
  widest_slack_ = std::max(widest_slack_, slack_of(facets_.back()));
  return static_cast<std::uint32_t>(facets_.size() - 1);
}

// Tiles that meet at a T, or overlap, share no edge. A rim that lies on another tile is no rim.
double NearSurface::rise_at_rim(const Spot& spot, const Point& direction, double own) const {
  const MeshFeatures::Facet& owner = *spot.facet.features;
  const auto covers_spot = [&](const NearFacet& other) {
    const double slack = slack_of(other);
    if (std::abs(dot(other.normal, spot.point - other.corners[0])) > slack ||
        !other.features->has_area || !other.is_under(spot.point, slack))
      return false;
    const bool is_joined =
        spot.kind == FeatureKind::vertex
            ? std::ranges::count(other.features->vertices, owner.vertices[spot.index]) > 0
            : other.features == &owner || features_.is_on_rim(owner, spot.index, other.triangle);
    const auto rises = [&](const Point& corner) {
      return dot(direction, corner - spot.point) > level_rise * std::ranges::max(other.lengths);
    };
    return !is_joined && (own > level_rise || std::ranges::any_of(other.corners, rises));
  };
  if (is_whole_ && facets_.size() <= most_scanned_facets)
    return std::ranges::any_of(facets_, covers_spot) ? 1 : own;
  for (const std::uint32_t triangle : triangles_within({Convex(spot.point), identity_placement},
                                                       {model_, placement_}, 2 * widest_slack_)) {
    const std::uint32_t place = places_[slot_of(triangle)];
    if (covers_spot(place != no_index ? facets_[place] : placed(triangle))) return 1;
  }
  return own;
}

}  // namespace graze::detail
