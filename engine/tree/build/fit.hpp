#pragma once

#include <span>

#include "tree/build/effort.hpp"
#include "tree/build/moments.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// Triangles to be bounded, packed relative to the normalised frame's own origin.
struct FitJob {
  std::span<const Packet> packets;
  Symmetric3 covariance;
};

/// Bounds each of up to `lane_count` jobs. A box holds its exact triangles with room for the
/// rounding of its centre when a query moves it, and is the same on every instruction set.
void fit_boxes(std::span<const FitJob> jobs, bool oriented, FloatBox* boxes,
               BuildEffort effort = BuildEffort::full);

}  // namespace graze::detail
