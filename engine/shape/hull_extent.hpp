#pragma once

#include "base/bounds.hpp"
#include "base/matrix.hpp"
#include "convex/hull/hull.hpp"

namespace graze::detail {

/// The bounds of a hull's corners, once they are turned.
Bounds turned_hull_bounds(const Matrix& rotation, const HullData& hull);

}  // namespace graze::detail
