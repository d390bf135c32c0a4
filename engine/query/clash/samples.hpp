#pragma once

// The points that a search of facets alone would miss.

#include <vector>

#include "query/clash/part.hpp"

namespace graze::detail::clash {

/// For a curved part, its farthest points along the normals of the nearby triangles of `other`,
/// relative to that one's origin.
std::vector<Point> extreme_points(const Part& part, const Surface& other);

/// Points a little more than `level` inside a solid: under one triangle of each shell that reaches
/// the world-frame box `near`, and under a few others. Where two parts share a whole shell, only
/// such points show that they overlap.
std::vector<Point> inner_points(const Surface& solid, const TurnedBox& near, double level);

/// Whether a curved part stands out of a bounded convex one by more than `level`.
bool stands_out(const Part& part, const Part& other, double level);

}  // namespace graze::detail::clash
