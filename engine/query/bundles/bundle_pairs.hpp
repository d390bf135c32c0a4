#pragma once

// Queries between two trees of forests, each of which holds a bundle.

#include <optional>

#include "query/bundles/bundle_search.hpp"
#include "query/distance/request.hpp"
#include "shape/model/model_data.hpp"
#include "shape/model/thinned_model.hpp"
#include "tree/overlap/overlap_walk.hpp"

namespace graze::detail {

/// Judged from a few triangles of the searched tree. Only the time of a query depends on it.
bool is_bundle(const PlacedModel& model);

Bundle members_of_tree(const PlacedModel& model);

/// As `walk_overlaps`.
bool walk_bundles(const PlacedModel& a, const PlacedModel& b, HitSink& sink);

/// As `search_between`.
bool search_bundles(const PlacedModel& a, const PlacedModel& b, double reach, MemberOffer offer);

/// Nothing if the model has no bundle.
std::optional<ThinnedModel> without_inner_layers(const ModelData& model);

Nearest nearest_in_bundles(const PlacedModel& a, const PlacedModel& b, const Request& request);

}  // namespace graze::detail
