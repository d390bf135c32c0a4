#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/point.hpp"

namespace graze::detail {

/// Joins each hole to the `outline` by a bridge that is walked both ways, and so gives one polygon
/// for `triangulate`. A hole has at least 3 corners and may wind either way. One that is not inside
/// the polygon is refused.
std::vector<std::uint32_t> bridge_holes(std::span<const Point> vertices,
                                        const std::vector<std::uint32_t>& outline,
                                        std::vector<std::vector<std::uint32_t>> holes);

}  // namespace graze::detail
