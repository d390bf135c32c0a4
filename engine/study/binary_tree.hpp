#pragma once

// RAPID's layout: two children a node, one triangle a leaf.

#include <array>
#include <cstdint>
#include <vector>

#include "tree/overlap/overlap_walk.hpp"

namespace graze::detail {

struct BinaryNode {
  Float3 center;
  Float3 half;
  std::uint32_t index : 31;  // A leaf's triangle, or the second child. The first is the next node.
  std::uint32_t is_leaf : 1;
};

struct BinaryTree {
  BinaryTree(const IndexedMesh& mesh, bool oriented);

  FloatBox box(std::uint32_t node) const {
    FloatBox result{nodes[node].center, nodes[node].half};
    if (!axes.empty()) result.axes = axes[node];
    return result;
  }

  std::size_t heap_bytes() const {
    return nodes.capacity() * sizeof(nodes[0]) + axes.capacity() * sizeof(axes[0]);
  }

  ModelFrame frame;
  std::vector<BinaryNode> nodes;
  std::vector<std::array<Float3, 3>> axes;  // By node. Empty for aligned boxes.
};

/// Gives the sink each pair of triangles whose boxes overlap, as unsure. Both trees must have one
/// kind of box.
void walk_binary_overlaps(const BinaryTree& a, const BinaryTree& b, const RelativeFrame& b_in_a,
                          HitSink& sink, WalkCounts& counts);

}  // namespace graze::detail
