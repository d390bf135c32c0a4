#pragma once

#include "query/distance/request.hpp"
#include "shape/model/model_data.hpp"

namespace graze::detail {

/// `nearest_on_surface` for a point, as side `a`. Of triangles that share the nearest corner or
/// edge, the lowest wins.
Nearest nearest_to_point(const Point& point, const PlacedModel& model);

}  // namespace graze::detail
