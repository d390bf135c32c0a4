#pragma once

// The rows of a large island in floats, eight sets side by side. No two sets of a bundle share a
// free body, so relaxing them at once is still Gauss-Seidel.

#include <cstdint>
#include <span>

#include "tree/tree.hpp"

namespace graze::detail {

/// A body's part of x, as two vectors of four floats. The last of each is unused.
struct alignas(32) BundledBody {
  float parts[2][4];
};

/// Each lane has up to three rows between two bodies. Rows that are all zeros do nothing.
struct alignas(32) RowBundle {
  struct Rows {
    float jacobian[2][6][lane_count];
    float target[lane_count], softness[lane_count], weight[lane_count];
    float low[lane_count], high[lane_count];
    float impulse[lane_count];
    // Set by the functions below.
    float step[lane_count], direction[lane_count];
  };

  Rows rows[3];
  /// The last two impulses lie in a disc, of radius `friction` times the first plus `room`.
  float friction[lane_count], room[lane_count];
  float per_tolerance[lane_count];
  std::uint32_t bodies[2][lane_count];
  // Of rows 1 and 0, 2 and 0, and 2 and 1: how a change of one acts on the other. Three equalities
  // are solved together, and these are then the entries of their triangular factors.
  float forward[3][lane_count], backward[3][lane_count];
};

struct SweepChange {
  double greatest;  // Speed, in tolerances.
  double square;    // Of the whole change, in the norm of the weights.
};

/// Works out the steps, and adds the effect of the impulses to `x`.
void prepare_bundles(std::span<RowBundle> bundles, std::span<BundledBody> x);

/// One pass. Each impulse first goes on by `share` of its `direction`, as `x` must have done.
SweepChange sweep_bundles(std::span<RowBundle> bundles, std::span<BundledBody> x, float share);

}  // namespace graze::detail
