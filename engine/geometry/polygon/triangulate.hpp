#pragma once

#include <cstdint>
#include <span>

#include "base/point.hpp"

namespace graze::detail {

/// Splits the polygon of n `corners` into the n - 2 `triangles`, which keep its winding and its
/// edges. They cover it exactly if, seen along the axis nearest its normal, it does not cross
/// itself. It may touch itself, as it does along the bridge to a hole.
void triangulate(std::span<const Point> vertices, std::span<const std::uint32_t> corners,
                 std::span<IndexTriangle> triangles);

}  // namespace graze::detail
