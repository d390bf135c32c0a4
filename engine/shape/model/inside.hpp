#pragma once

#include "shape/model/model_data.hpp"

namespace graze::detail {

/// Whether the point is on a triangle, or inside a model that is solid. It is exact.
bool model_contains(const PlacedModel& model, const Point& point);

}  // namespace graze::detail
