#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/function_ref.hpp"
#include "geometry/ball_tree.hpp"

namespace graze::detail::robot {

/// A ball that holds the points, and is within a few percent of the least. There is at least one.
BoundingBall ball_around(std::span<const Point> points);

/// At most `count` balls that together hold a surface, and all that it encloses. `encloses` tells
/// whether a point is inside. The surface is cut along the axes, so they should suit it.
std::vector<BoundingBall> covering_balls(std::span<const Triangle> surface,
                                         FunctionRef<bool(const Point&)> encloses,
                                         std::size_t count);

}  // namespace graze::detail::robot
