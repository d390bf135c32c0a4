#pragma once

// The nearest points of a model's surface and another shape. Of triangles that tie, the lowest
// indices win, so the answer does not depend on the tree, unless over a thousand pairs tie.

#include <vector>

#include "query/distance/request.hpp"
#include "shape/operand.hpp"

namespace graze::detail {

Nearest nearest_on_surface(const PlacedModel& a, const PlacedModel& b, const Request& request);
Nearest nearest_on_surface(const PlacedConvex& a, const PlacedModel& b, const Request& request);
Nearest nearest_on_surface(const PlacedHalfSpace& a, const PlacedModel& b, const Request& request);

/// The triangles within `reach` of the shape, and more of those within that of its box.
std::vector<std::uint32_t> triangles_within(const PlacedConvex& a, const PlacedModel& b,
                                            double reach);
std::vector<std::uint32_t> triangles_within(const PlacedHalfSpace& a, const PlacedModel& b,
                                            double reach);

}  // namespace graze::detail
