#pragma once

// Runs the engine's scalar test of two oriented boxes on a number type that counts.

#include <cstdint>

#include "study/scenes.hpp"

namespace graze::study {

/// The arithmetic of some box tests, given one box in the other's frame.
struct OperationCount {
  std::uint64_t tests = 0;
  std::uint64_t additions = 0;  ///< And subtractions.
  std::uint64_t multiplications = 0;
  std::uint64_t absolute_values = 0;
  std::uint64_t comparisons = 0;
  std::uint64_t most = 0;  ///< All operations of the costliest test.

  /// All operations, for one test.
  double mean() const;
};

OperationCount operator+(const OperationCount& a, const OperationCount& b);

struct WalkOperations {
  OperationCount apart;        ///< The tests that stopped at a separating axis.
  OperationCount overlapping;  ///< Those that found none.
};

/// Tests one pair of boxes. `pose_a_b` takes the frame that holds b to the one that holds a.
WalkOperations count_operations(const TreeBox& a, const TreeBox& b, const Pose& pose_a_b);

/// Walks the scene's two binary OBB trees at each pose, always descending into the larger box.
WalkOperations count_operations(const MeshScene& scene);

}  // namespace graze::study
