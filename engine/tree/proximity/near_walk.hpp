#pragma once

// Lists the leaves of two trees that are within a fixed reach of each other. It takes the same
// steps on every instruction set, so the list has one order.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "tree/overlap/overlap_walk.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

struct NearLeaves {
  /// Its triangles are best tested against the other's box, which rules out more of them.
  unsigned larger_side(const RelativeFrame& first_into_second) const {
    const auto size = [](const Float3& half) { return half[0] + half[1] + half[2]; };
    return size(leaves[1].box.half) > size(leaves[0].box.half) * first_into_second.scale ? 1 : 0;
  }

  std::array<Leaf, 2> leaves;
  double least_distance;  // A bound from below, in the world's unit. It may be negative.
};

/// Their boxes are what is near. It stops soon after it has over `most`.
void list_near_leaves(const PlacedTree& a, const PlacedTree& b, double reach, std::size_t most,
                      std::vector<NearLeaves>& pairs);

/// Near leaves, after one of their trees has been shifted by at most `moved`.
struct ListedLeaves {
  std::array<RelativeFrame, 2> frames() const {
    const auto& [a, b] = trees;
    return relative_frames(a.tree.frame, a.placement, b.tree.frame, b.placement);
  }

  std::array<PlacedTree, 2> trees;  // As they are now.
  std::span<const NearLeaves> pairs;
  double moved;
};

/// `walk_overlaps`, among these leaves alone.
bool cross_near_leaves(const ListedLeaves& listed, HitSink& sink);

}  // namespace graze::detail
