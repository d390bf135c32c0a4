#pragma once

// A look at a few triangles tells, for next to nothing, whether a mesh may need special care.

#include <cstddef>
#include <cstdint>

namespace graze::detail {

inline constexpr std::uint32_t sample_stride = 64;

/// Mixes `bits` so that each of them bears on the upper half. Round numbers differ only in their
/// top bits, which the shift brings down for the multiplication to spread.
inline std::uint64_t scrambled(std::uint64_t bits) {
  return (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15;
}

/// Calls `visit(i)` for one i of each `sample_stride` below `count`. Its place in them varies, so
/// that no period in a mesh's order hides a kind of triangle.
template <class Visit>
void for_each_sample(std::size_t count, const Visit& visit) {
  for (std::uint32_t start = 0; start + sample_stride <= count; start += sample_stride)
    visit(start + static_cast<std::uint32_t>(scrambled(scrambled(start)) >> 32) % sample_stride);
}

}  // namespace graze::detail
