#pragma once

// Queries between two trees of forests, each of which holds a bundle.

#include "query/distance/request.hpp"
#include "shape/model/model_data.hpp"
#include "tree/overlap/overlap_walk.hpp"

namespace graze::detail {

/// Judged from a few triangles of the searched tree. Only the time of a query depends on it.
bool is_bundle(const PlacedModel& model);

/// As `walk_overlaps`.
bool walk_bundles(const PlacedModel& a, const PlacedModel& b, HitSink& sink);

Nearest nearest_in_bundles(const PlacedModel& a, const PlacedModel& b, const Request& request);

}  // namespace graze::detail
