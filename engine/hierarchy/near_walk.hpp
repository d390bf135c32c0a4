#pragma once

// Lists the triangles of two trees that are within a fixed reach of each other. It takes the same
// steps on every instruction set, so the list has one order.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "hierarchy/tree.hpp"

namespace graze::detail {

struct NearPair {
  std::array<std::uint32_t, 2> triangles;
  double least_distance;  // A bound from below, in the world's unit. It may be negative.
};

/// Also lists some that floats cannot tell from those. It stops soon after it has over `most`.
void list_near_pairs(const PlacedTree& a, const PlacedTree& b, double reach, std::size_t most,
                     std::vector<NearPair>& pairs);

}  // namespace graze::detail
