#pragma once

// How a model's tree lies in memory. All floats are in the model's normalised frame.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tree/model_frame.hpp"

namespace graze::detail {

/// The children of a node and the triangles of a packet: one a lane.
inline constexpr int lane_count = 8;
inline constexpr unsigned all_lanes = (1U << lane_count) - 1;

/// No leaf is deeper than this, so walks keep their stacks in fixed arrays.
inline constexpr int max_tree_depth = 64;

/// The largest relative error of one operation on floats.
inline constexpr float float_epsilon = 0x1p-24F;

using Float3 = std::array<float, 3>;

/// The points x with |axes[i] . (x - center)| <= half[i].
struct FloatBox {
  Float3 center;
  Float3 half;
  std::array<Float3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

/// What a box holds: a node, or a packet with some triangles.
class Child {
 public:
  Child() = default;
  static Child of_node(std::uint32_t node) { return Child(node); }
  static Child of_packet(std::uint32_t packet, std::uint32_t triangles) {
    return Child(leaf_bit | (packet * lane_count + triangles - 1));
  }

  /// No box holds node 0, whose one box is the root.
  bool is_empty() const { return bits_ == 0; }
  bool is_leaf() const { return (bits_ & leaf_bit) != 0; }
  std::uint32_t node() const { return bits_; }
  std::uint32_t packet() const { return (bits_ & ~leaf_bit) / lane_count; }
  std::uint32_t triangle_count() const { return bits_ % lane_count + 1; }
  unsigned triangle_lanes() const { return (1U << triangle_count()) - 1; }

 private:
  static constexpr std::uint32_t leaf_bit = 1U << 31;  // Lane code reads it as the sign.
  explicit Child(std::uint32_t bits) : bits_(bits) {}

  std::uint32_t bits_;
};

/// The half size of the boxes in unused lanes, which every test therefore finds apart.
inline constexpr float unused_half = -0x1p60F;

struct alignas(32) AabbNode {
  static constexpr bool is_oriented = false;
  float center[3][lane_count];
  float half[3][lane_count];
  Child child[lane_count];
};

struct alignas(64) ObbNode {
  static constexpr bool is_oriented = true;
  float center[3][lane_count];
  float half[3][lane_count];
  Child child[lane_count];
  float axes[3][3][lane_count];
};

/// The triangles of a leaf, relative to the centre of its box, so that their rounding follows the
/// size of the leaf and not of the model. Unused lanes repeat the last triangle.
struct alignas(64) Packet {
  float corners[3][3][lane_count];  // Corner, coordinate, lane.
  std::uint32_t triangle[lane_count];
};

struct Leaf {
  FloatBox box;
  const Packet* packet;
  unsigned lanes;  // The triangles that are still in question.
};

/// The work of a walk.
struct WalkCounts {
  std::uint64_t box_tests = 0;
  std::uint64_t triangle_tests = 0;
};

/// A box of a tree, as `node * lane_count + lane`. The root is 0.
using BoxIndex = std::uint32_t;

template <class Node>
FloatBox box_in_lane(const Node& node, unsigned lane) {
  FloatBox box;
  for (int i = 0; i < 3; ++i) {
    box.center[i] = node.center[i][lane];
    box.half[i] = node.half[i][lane];
    if constexpr (Node::is_oriented) {
      for (int j = 0; j < 3; ++j) box.axes[i][j] = node.axes[i][j][lane];
    }
  }
  return box;
}

struct Tree {
  ModelFrame frame;
  // One of these two is empty.
  std::vector<ObbNode> obb_nodes;
  std::vector<AabbNode> aabb_nodes;
  std::vector<Packet> packets;

  bool is_oriented() const { return !obb_nodes.empty(); }

  std::size_t heap_bytes() const {
    return obb_nodes.capacity() * sizeof(ObbNode) + aabb_nodes.capacity() * sizeof(AabbNode) +
           packets.capacity() * sizeof(Packet);
  }
};

struct PlacedTree {
  const Tree& tree;
  const Placement& placement;
};

}  // namespace graze::detail
