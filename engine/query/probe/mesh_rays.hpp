#pragma once

#include <optional>
#include <span>

#include "graze/probe.hpp"
#include "shape/model/model_data.hpp"
#include "tree/ray/tree_ray.hpp"

namespace graze::detail {

/// A little too far: the distance itself is what a limit is compared with.
inline double parameter_beyond(double distance, double speed) {
  return (1 + 0x1p-48) * distance / speed;
}

/// Of triangles that the ray reaches at one parameter, the lowest wins.
std::optional<RayHit> first_hit_on_mesh(const PlacedModel& model, const HalfLine& line,
                                        double max_distance);

/// The same for up to `rays_in_a_packet` rays. It sets those of `hits` that are not misses.
void first_hits_on_mesh(const PlacedModel& model, std::span<const HalfLine> lines,
                        const double* max_distances, std::optional<RayHit>* hits);

}  // namespace graze::detail
