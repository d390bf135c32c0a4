#pragma once

#include <vector>

#include "graze/collision.hpp"
#include "graze/query.hpp"
#include "query/model_data.hpp"

namespace graze::detail {

/// Whether any triangle of one model meets any of the other. `counters` may be null.
bool surfaces_meet(const PlacedModel& a, const PlacedModel& b, QueryCounters* counters);

/// Every pair of triangles that meet, sorted.
std::vector<TrianglePair> meeting_triangles(const PlacedModel& a, const PlacedModel& b,
                                            QueryCounters* counters);

}  // namespace graze::detail
