#pragma once

#include "base/bounds.hpp"
#include "base/placement.hpp"
#include "graze/aabb.hpp"
#include "graze/shape.hpp"

namespace graze::detail {

/// Holds the padded shape, and whatever a query could report as touching it. All of space for a
/// shape that is endless. It is written in place, since a copy would wait for the arithmetic,
/// and not at all if a `SupportShape` throws.
void find_bounds(ShapeRef shape, const Placement& placement, double padding, Bounds& bounds);

/// With infinite sides for all of space.
Aabb3 to_aabb(const Bounds& box);

}  // namespace graze::detail
