#pragma once

#include <algorithm>
#include <cstdint>

#include "graze/aabb.hpp"

namespace graze::detail {

/// The most by which the heights of two siblings differ. A subtree of height h then has at least
/// N(h) = N(h - 1) + N(h - 3) leaves, which keeps h below 1.82 log2(leaves).
inline constexpr int max_height_gap = 2;
inline constexpr std::uint32_t max_tree_leaves = std::uint32_t{1} << 30;
/// Above any height that those two allow, so it bounds every stack and recursion.
inline constexpr int max_tree_height = 64;

/// Nodes live in one array. The root is at 0, and siblings are at 2k and 2k + 1.
template <int Dim>
struct BoxNode {
  Aabb<Dim> box;
  std::uint32_t link = 0;  // The first child, or a leaf's id.
  std::uint32_t parent = 0;
  int height = -1;  // 0 for a leaf, and -1 for a place not in use.

  bool is_leaf() const { return height == 0; }
};

/// The size by which nodes are compared. Unlike area or volume it vanishes only for a point, in
/// any dimension. Infinite sides are capped, so that sizes can be subtracted.
template <int Dim>
inline double side_sum(const Aabb<Dim>& box) {
  double sum = 0;
  for (int i = 0; i < Dim; ++i) sum += box.max()[i] - box.min()[i];
  return std::max(std::min(sum, 2 * Dim * max_coordinate), 0.0);
}

/// How much `side_sum` rises when `box` takes in `added`.
template <int Dim>
inline double side_growth(const Aabb<Dim>& box, const Aabb<Dim>& added) {
  return side_sum(box.merged(added)) - side_sum(box);
}

}  // namespace graze::detail
