#pragma once

#include <array>
#include <optional>
#include <vector>

#include "graze/collision.hpp"
#include "graze/query.hpp"
#include "shape/model/model_data.hpp"
#include "tree/overlap/overlap_walk.hpp"
#include "tree/relative_frames.hpp"

namespace graze::detail {

/// `walk_overlaps`, unless the trees' bounds are apart. A caller that has their `relative_frames`
/// may pass them.
bool walk_trees(const PlacedTree& a, const PlacedTree& b, WalkOrder order, HitSink& sink,
                WalkCounts* counts = nullptr, const std::array<RelativeFrame, 2>* frames = nullptr);

/// Some pair of triangles that meet. `counters` may be null, and so may `frames`, which are those
/// of the whole trees.
std::optional<TrianglePair> any_meeting_pair(const PlacedModel& a, const PlacedModel& b,
                                             QueryCounters* counters,
                                             const std::array<RelativeFrame, 2>* frames = nullptr);

/// Every pair of triangles that meet, sorted, but for those with one of the models' `copies`.
std::vector<TrianglePair> meeting_triangles(const PlacedModel& a, const PlacedModel& b,
                                            QueryCounters* counters);

/// For each triangle, whether it is in one of the `self_intersections`. If those are many times as
/// many as the triangles, all are marked.
std::vector<bool> self_meeting_triangles(const ModelData& model);

}  // namespace graze::detail
