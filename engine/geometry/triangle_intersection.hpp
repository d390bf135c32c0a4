#pragma once

// Exact tests on closed sets. A triangle may be collapsed to a segment or a point.

#include "base/point.hpp"

namespace graze::detail {

bool triangles_meet(const Triangle& a, const Triangle& b);

bool segment_meets_triangle(const Point& p, const Point& q, const Triangle& triangle);

/// Whether two triangles of one mesh meet anywhere but in a corner or an edge that both have.
/// Two with the same three distinct corners do.
bool triangles_meet_beyond_shared_corners(const Triangle& a, const Triangle& b);

}  // namespace graze::detail
