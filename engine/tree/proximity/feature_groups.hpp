#pragma once

// The corners and ridges of a mesh, sorted by the leaves of the model's tree, for vector code to
// sift. Lengths are in the tree's unit, and points are from the centre of the leaf's box.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "tree/tree.hpp"

namespace graze::detail {

/// Ridges side by side, one a lane.
struct alignas(32) RidgeGroup {
  float start[3][lane_count];
  float along[3][lane_count];  // A unit vector.
  float length[lane_count];
  // From the start to a point of the triangle on each side, no farther from the ridge's middle than
  // the ridge is long.
  float flanks[2][3][lane_count];
  float flank_width[lane_count];  // Neither point is farther than this from the ridge's line.
  std::uint8_t triangle_lane[lane_count], edge[lane_count];
  // One bit a lane: whether it is in use, and whether its triangle owns the corner at each end.
  std::uint8_t lanes, own_starts, own_ends;
};

/// Corners side by side, one a lane.
struct alignas(32) CornerGroup {
  float point[3][lane_count];
  std::uint8_t triangle_lane[lane_count], corner[lane_count];
  std::uint8_t lanes;  // Those in use.
};

/// Groups in the order of the packets that they belong to.
template <class Group>
struct GroupsByLeaf {
  std::span<const Group> of(std::size_t packet) const {
    return {groups.data() + first[packet], groups.data() + first[packet + 1]};
  }

  std::size_t heap_bytes() const {
    return first.capacity() * sizeof(std::uint32_t) + groups.capacity() * sizeof(Group);
  }

  std::vector<std::uint32_t> first{0};
  std::vector<Group> groups;
};

struct FeatureGroups {
  std::size_t heap_bytes() const { return corners.heap_bytes() + ridges.heap_bytes(); }

  GroupsByLeaf<CornerGroup> corners;
  GroupsByLeaf<RidgeGroup> ridges;
  bool has_rim = false;  // The model has one, in this tree or another.
};

}  // namespace graze::detail
