#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tree/build/hierarchy.hpp"

namespace graze::detail {

/// The groups of a hierarchy that become the boxes of one wide node.
struct NodePlan {
  int size = 0;
  std::array<std::uint32_t, lane_count> group{};
  std::array<std::uint32_t, lane_count> child_node{};  // For the groups that are not leaves.
};

/// Chooses the groups that become wide nodes so that a query expects to visit the fewest, by
/// dynamic programming (Ylitie, Karras and Laine). Node 0 holds the root alone.
std::vector<NodePlan> collapse(const Hierarchy& hierarchy);

}  // namespace graze::detail
