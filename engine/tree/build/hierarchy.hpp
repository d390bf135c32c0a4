#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mesh/indexed_mesh.hpp"
#include "tree/build/effort.hpp"
#include "tree/build/moments.hpp"
#include "tree/model_frame.hpp"

namespace graze::detail {

/// Below this many triangles, a step of a build is not worth sharing between threads.
inline constexpr std::size_t parallel_build_size = 4096;

/// A mesh's triangles, halved again and again. Both layouts of tree are made from it.
struct Hierarchy {
  struct Group {
    std::uint32_t begin, end;    // In `order`.
    std::uint32_t second_child;  // The first is the next group. 0 for a leaf.
    Moments moments;

    bool is_leaf() const { return second_child == 0; }
  };

  /// The same on any number of threads. `oriented` tells which kind of box will bound the groups.
  /// A quick one has no moments until the caller gives its leaves theirs, and merges them.
  Hierarchy(const IndexedMesh& mesh, const ModelFrame& frame, std::size_t leaf_size, bool oriented,
            BuildEffort effort = BuildEffort::full);

  /// Gives every other group the moments of its leaves.
  void merge_moments();

  std::span<const std::uint32_t> triangles(const Group& group) const {
    return std::span(order).subspan(group.begin, group.end - group.begin);
  }

  std::vector<std::uint32_t> order;
  std::vector<Group> groups;  // Depth first.
};

/// Puts the first `lane_count` triangles in a packet, relative to `origin` in the normalised frame.
void pack(const IndexedMesh& mesh, const ModelFrame& frame,
          std::span<const std::uint32_t> triangles, const Float3& origin, Packet& packet);

/// Rough ones, in which a triangle counts once for each lane that it fills.
Moments moments_of(const Packet& packet);

/// A triangle while it is being sorted into the tree.
struct SplitItem {
  std::array<float, 4> features;  // Its centroid and its radius.
  std::uint32_t triangle;
};

struct SplitRules {
  std::span<const Moments> triangle_moments;  // Empty for a quick build.
  std::size_t leaf_size;
  bool oriented;  // Which kind of box will bound each side.
};

/// Reorders more than `leaf_size` items into two groups that promise few box tests, and returns
/// the size of the first. Neither is empty. The result is the same on every instruction set.
std::size_t split(std::span<SplitItem> items, const SplitRules& rules);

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
