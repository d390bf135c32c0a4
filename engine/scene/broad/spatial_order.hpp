#pragma once

#include <cstdint>
#include <span>

#include "base/bounds.hpp"

namespace graze::detail {

/// Orders indices into `boxes` so that each aligned run of 8, 64, 512... is a compact cluster.
void put_in_spatial_order(std::span<std::uint32_t> items, std::span<const Bounds> boxes);

}  // namespace graze::detail
