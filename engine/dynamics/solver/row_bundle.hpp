#pragma once

// The rows of a large island in floats, eight sets side by side. No two sets of a bundle share a
// free body, so relaxing them at once is still Gauss-Seidel.

#include <cstdint>
#include <cstring>
#include <limits>
#include <span>

#include "tree/tree.hpp"

namespace graze::detail {

/// A body's part of x, as two vectors of four floats. The last of each is unused.
struct alignas(32) BundledBody {
  float parts[2][4];
};

/// A body's `MassRoots`: the rows of the angular one, and the linear one at the end of the first.
struct alignas(16) BundledMass {
  float rows[3][4];
};

inline constexpr float no_bound = std::numeric_limits<float>::infinity();

/// Each lane has up to three rows between two bodies. Rows that are all zeros do nothing.
struct alignas(32) RowBundle {
  struct Rows {
    float jacobian[2][6][lane_count];
    float target[lane_count], softness[lane_count];
    float low[lane_count], high[lane_count];
    float impulse[lane_count];
    // Set by the functions below.
    float weight[lane_count], step[lane_count], direction[lane_count];
  };

  /// A lane that `is_point` has these in place of its Jacobians, until it is prepared. Its last two
  /// rows then share the softness of the second, and get no bounds but their disc.
  float* point_axis(std::size_t row, std::size_t i) { return rows[row].jacobian[1][i]; }
  float* point_arm(std::size_t side, std::size_t i) { return rows[0].jacobian[0][3 * side + i]; }

  void copy_lane(std::size_t lane, const RowBundle& other, std::size_t other_lane) {
    // Every member is made of rows of lanes, four bytes each.
    for (std::size_t at = 0; at < sizeof(RowBundle); at += 4 * lane_count) {
      std::memcpy(reinterpret_cast<char*>(this) + at + 4 * lane,
                  reinterpret_cast<const char*>(&other) + at + 4 * other_lane, 4);
    }
  }

  Rows rows[3];
  /// The last two impulses lie in a disc, of radius `friction` times the first plus `room`.
  float friction[lane_count], room[lane_count];
  float per_tolerance[lane_count], is_point[lane_count];
  float error[lane_count];  // The speed that the last sweep corrected, in tolerances.
  std::uint32_t bodies[2][lane_count];
  // Of rows 1 and 0, 2 and 0, and 2 and 1: how a change of one acts on the other. If the first two
  // are equalities, all three are solved together, and these are then the entries of their
  // triangular factors.
  float forward[3][lane_count], backward[3][lane_count];
};

struct SweepChange {
  double greatest;  // Speed, in tolerances.
  double square;    // Of the whole change, in the norm of the weights.
};

/// Works out the Jacobians of points and the steps, and adds the effect of the impulses to `x`.
void prepare_bundles(std::span<RowBundle> bundles, std::span<const BundledMass> masses,
                     std::span<BundledBody> x);

/// The `x` of these bodies goes on by `share` of the way that it has come from `last`, which is
/// then where it was.
void go_on(std::span<const std::uint32_t> bodies, std::span<BundledBody> x,
           std::span<BundledBody> last, float share);

/// One pass. Each impulse first goes on by `share` of its `direction`, as `x` must have done.
SweepChange sweep_bundles(std::span<RowBundle> bundles, std::span<BundledBody> x, float share);

}  // namespace graze::detail
