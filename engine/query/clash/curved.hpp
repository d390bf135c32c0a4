#pragma once

// Curved parts, which reach beyond their facets.

#include <vector>

#include "query/clash/part.hpp"

namespace graze::detail::clash {

/// For a curved part, its farthest points along the normals of the nearby triangles of `other`,
/// relative to that one's origin.
std::vector<Point> extreme_points(const Part& part, const Surface& other);

/// Whether a curved part stands out of a bounded convex one by more than `level`.
bool stands_out(const Part& part, const Part& other, double level);

}  // namespace graze::detail::clash
