#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace graze::detail {

inline constexpr std::size_t most_network_keys = 1024;

/// Sorts up to `most_network_keys` keys, each below 2^61, without a branch on their values.
void sort_by_network(std::span<std::uint64_t> keys);

}  // namespace graze::detail
