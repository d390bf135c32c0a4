#pragma once

#include <optional>
#include <span>

#include "graze/probe.hpp"
#include "shape/model/model_data.hpp"
#include "tree/ray/ray_packet.hpp"

namespace graze::detail {

/// Of triangles that the ray reaches at one parameter, the lowest wins.
std::optional<RayHit> first_hit_on_mesh(const PlacedModel& model, const HalfLine& line,
                                        double max_distance);

/// The same for up to `rays_in_a_packet` rays. It sets those of `hits` that are not misses.
void first_hits_on_mesh(const PlacedModel& model, std::span<const HalfLine> lines,
                        const double* max_distances, std::optional<RayHit>* hits);

}  // namespace graze::detail
