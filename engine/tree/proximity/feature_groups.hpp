#pragma once

// The corners and ridges of a mesh, sorted by the leaves of the model's tree, for vector code to
// sift. The leaves' packets have their coordinates.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/tree.hpp"

namespace graze::detail {

struct LeafRidge {
  static constexpr float flank_unit = 32767;

  /// From its middle to a point of the triangle that does not own it, in parts of its length, which
  /// it does not exceed. Zero rules nothing out.
  std::array<std::int16_t, 3> flank;
  std::uint8_t start;  // As `corner * lane_count + lane`.
  bool has_own_flank;  // Its owner has an area.
};

struct FeatureGroups {
  struct OfLeaf {
    std::uint32_t first_ridge = 0;
    std::uint32_t corners = 0;  // One bit for each `corner * lane_count + lane` that is owned.
  };

  /// For each box of a node, the tangent of an angle about its last axis. That holds the normals of
  /// its triangles and ridges, or their opposites.
  struct alignas(32) Slopes {
    static constexpr float any = 0x1p40F;

    float of_box[lane_count];
  };

  std::span<const LeafRidge> ridges_of(std::size_t packet) const {
    return {ridges.data() + leaves[packet].first_ridge,
            ridges.data() + leaves[packet + 1].first_ridge};
  }

  float slope_of(BoxIndex box) const { return slopes[box / lane_count].of_box[box % lane_count]; }

  std::size_t heap_bytes() const {
    return leaves.capacity() * sizeof(OfLeaf) + ridges.capacity() * sizeof(LeafRidge) +
           slopes.capacity() * sizeof(Slopes);
  }

  std::vector<OfLeaf> leaves;  // By packet. One more ends the last one's ridges.
  std::vector<LeafRidge> ridges;
  std::vector<Slopes> slopes;  // By node.
};

}  // namespace graze::detail
