#pragma once

#include <cstdint>

#include "query/distance/request.hpp"
#include "shape/kinds.hpp"

namespace graze::detail {

/// `signed_distance` for any two shapes that meet. docs/depth.md describes the search.
Nearest overlap_depth(const Operand& a, const Operand& b, std::uint32_t starts);

}  // namespace graze::detail
