#pragma once

// Carries each of two placed models into the other's normalised frame.
// docs/methods/exactness.md derives the bounds.

#include <array>

#include "base/placement.hpp"
#include "tree/model_frame.hpp"

namespace graze::detail {

/// A point x of one model's normalised frame lies at `scale * rotation * x + translation` in the
/// other's.
struct RelativeFrame {
  std::array<Point, 3> rotation;  // Rows.
  Point translation;
  double scale;  // A power of two.
  double unit;   // The world's length of a unit of the other's frame.

  // These are lengths in the other's frame.
  float point_slack;  // The two models' vertices together are this near where the formula says.
  float box_slack;    // The same, when the formula is worked in floats.
  float size_slack;   // What the box test adds for each unit of the boxes' half sizes.
};

/// Of a rotation's rows. The transpose would be off by its skew.
std::array<Point, 3> true_inverse(const std::array<Point, 3>& rows);

/// How far the rounding of world coordinates can move a vertex, and the model's origin with it.
inline double world_rounding(const ModelFrame& frame, const Placement& placement) {
  return 0x1p-48 * (frame.reach + norm1(placement.translation)) + 0x1p-1000;
}

/// Whether the models' bounding boxes along the world's axes are apart, rounding allowed for.
bool world_bounds_apart(const ModelFrame& a, const Placement& place_a, const ModelFrame& b,
                        const Placement& place_b);

/// First `a` in `b`'s frame, then `b` in `a`'s.
std::array<RelativeFrame, 2> relative_frames(const ModelFrame& a, const Placement& place_a,
                                             const ModelFrame& b, const Placement& place_b);

/// Only `a` in `b`'s frame.
RelativeFrame first_relative_frame(const ModelFrame& a, const Placement& place_a,
                                   const ModelFrame& b, const Placement& place_b);

}  // namespace graze::detail
