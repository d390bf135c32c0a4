#pragma once

#include <array>
#include <vector>

#include "graze/collision.hpp"
#include "graze/query.hpp"
#include "hierarchy/relative_frames.hpp"
#include "query/model_data.hpp"

namespace graze::detail {

std::array<RelativeFrame, 2> frames_between(const PlacedModel& a, const PlacedModel& b);

/// Whether any triangle of one model meets any of the other. `counters` may be null. A caller that
/// has the `frames_between` them may pass them.
bool surfaces_meet(const PlacedModel& a, const PlacedModel& b, QueryCounters* counters,
                   const std::array<RelativeFrame, 2>* frames = nullptr);

/// Every pair of triangles that meet, sorted.
std::vector<TrianglePair> meeting_triangles(const PlacedModel& a, const PlacedModel& b,
                                            QueryCounters* counters);

}  // namespace graze::detail
