#pragma once

// The insides of solid models. A connected shape that does not meet a closed surface lies wholly on
// one side of it, so one point of each piece tells.

#include <optional>
#include <type_traits>

#include "query/distance/mesh_nearest.hpp"
#include "shape/model/inside.hpp"

namespace graze::detail {

/// A point of one shape that a solid model on the other side contains. If the surfaces do not meet,
/// there is one just where the shapes do.
std::optional<Nearest> enclosed_point(const PlacedModel& a, const PlacedModel& b);
std::optional<Nearest> enclosed_point(const PlacedConvex& a, const PlacedModel& b);

/// No mesh has room for a half-space.
inline std::optional<Nearest> enclosed_point(const PlacedHalfSpace& /*a*/,
                                             const PlacedModel& /*b*/) {
  return std::nullopt;
}

/// Takes the caps of sealed models out of a result's indices.
template <class Placed>
Nearest with_public_triangles(Nearest found, const Placed& a, const PlacedModel& b) {
  if constexpr (std::is_same_v<Placed, PlacedModel>)
    found.triangles[0] = a.data.public_index(found.triangles[0]);
  found.triangles[1] = b.data.public_index(found.triangles[1]);
  return found;
}

/// `nearest_on_surface`, with the insides of solids.
template <class Placed>
Nearest nearest_on_model(const Placed& a, const PlacedModel& b, const Request& request) {
  const std::optional<Nearest> enclosed = enclosed_point(a, b);
  if (!enclosed) return with_public_triangles(nearest_on_surface(a, b, request), a, b);
  if (request.any_will_do) return *enclosed;
  // A point where the surfaces cross says more than one inside.
  Request touching = request;
  touching.limits.cutoff = 0;
  const Nearest crossing = nearest_on_surface(a, b, touching);
  return with_public_triangles(crossing.separation.distance == 0 ? crossing : *enclosed, a, b);
}

}  // namespace graze::detail
