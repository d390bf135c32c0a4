#pragma once

// Turns any bytes into two placed shapes. Coordinates are mostly snapped to a coarse grid or
// repeated, so that touching, coplanar and collapsed features are common.

#include <string_view>

#include "graze/shape.hpp"

namespace graze::fuzz {

struct PlacedShape {
  Shape shape;
  StoredPose pose, end_pose;
  double size;   ///< Half the diagonal of its bounding box; 0 for a half-space.
  double reach;  ///< Bounds its coordinates at both poses, or a half-space's offset.
};

struct ShapePair {
  PlacedShape a, b;
  double margin;
};

/// Every length is multiplied by `scale`. Throws `Error` if the library refuses a shape.
ShapePair decode_pair(std::string_view bytes, double scale);

}  // namespace graze::fuzz
