#pragma once

// Sifts the corners and ridges of near leaves in floats, so that doubles need test only the few
// that may face each other. It takes the same steps on every instruction set.

#include <array>
#include <cstdint>
#include <vector>

#include "tree/proximity/feature_groups.hpp"
#include "tree/proximity/near_walk.hpp"

namespace graze::detail {

/// In radians: contacts whose normals differ by less are one patch.
inline constexpr float patch_angle = 0.087F;

/// An edge of each triangle, or a corner of one and the whole of the other.
struct FeaturePair {
  static constexpr std::uint8_t whole = 3;

  std::array<std::uint32_t, 2> triangles;
  std::array<std::uint8_t, 2> features;
};

struct SieveTask {
  ListedLeaves listed;
  std::array<const FeatureGroups*, 2> features;
  // In the world's unit. Sunk features may lie beside each other by as much as they are sunk.
  double most_gap, most_depth;
  // The most `MeshFeatures::Rise` of ridges that cross, and of those that are nearest at a corner.
  float crossing_rise, corner_rise;
};

/// Adds each corner that is over a triangle, and each two ridges that cross or are locally nearest,
/// with some that floats cannot tell from those. None is left out that is within the hypotenuse of
/// the depth and the wider of the two limits.
void sift_features(const SieveTask& task, std::vector<FeaturePair>& pairs);

}  // namespace graze::detail
