#pragma once

// CGAL's exact answers. Only one file includes CGAL, which is slow to compile.

#include <array>

namespace graze::test {

using Corner = std::array<double, 3>;
using Corners = std::array<Corner, 3>;

int oracle_orientation(const Corner& a, const Corner& b, const Corner& c, const Corner& d);

/// Either triangle may be collapsed to a segment or a point.
bool oracle_triangles_meet(const Corners& a, const Corners& b);

}  // namespace graze::test
