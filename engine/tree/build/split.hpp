#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "tree/build/moments.hpp"

namespace graze::detail {

/// A triangle while it is being sorted into the tree.
struct SplitItem {
  std::array<float, 4> features;  // Its centroid and its radius.
  std::uint32_t triangle;
};

struct SplitRules {
  std::span<const Moments> triangle_moments;
  std::size_t leaf_size;
  bool oriented;  // Which kind of box will bound each side.
};

/// Reorders more than `leaf_size` items into two groups that promise few box tests, and returns
/// the size of the first. Neither is empty. The result is the same on every instruction set.
std::size_t split(std::span<SplitItem> items, const SplitRules& rules);

}  // namespace graze::detail
