#pragma once

#include <array>
#include <vector>

#include "base/point.hpp"

namespace graze::detail {

using PlanePoint = std::array<double, 2>;

/// The unit direction of one side of the rectangle of least area around some points.
PlanePoint least_rectangle_axis(std::vector<PlanePoint> points);

/// Three orthonormal axes of a box of small volume around points that span about a unit, near the
/// origin. It is no larger than the boxes along the world's axes and along `guess`, and is the
/// least of all if the points' hull is itself a box. It finds the least rectangle across each of
/// those axes, and across the sides and the normal of a large triangle, and refines the best.
std::array<Point, 3> tight_axes(const std::vector<Point>& points,
                                const std::array<Point, 3>& guess);

}  // namespace graze::detail
