#pragma once

#include "convex/convex.hpp"
#include "graze/distance.hpp"

namespace graze::detail {

/// A shortcut that the public queries try first. A sphere against a primitive, or two capsules,
/// take less time than checking two poses in full. It fills in the distance, the points and the
/// normal with the bits that the general path gives. For any other pair, and any pose that is not
/// plainly valid, it returns false, and those fields mean nothing.
bool quick_separation(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                      Overlap overlap, Separation& answer);

}  // namespace graze::detail
