#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/mesh_file.hpp"

namespace graze::cli {

/// Poses of B that are measured together, with A in place.
struct SweepRow {
  /// How far B still has to travel to first contact, and negative beyond it. A pose that the user
  /// gave has none.
  std::optional<double> gap;
  std::vector<Pose> poses;
};

/// Rows from far apart, through first contact, to deep overlap. Each has one pose from each of
/// `approaches` straight lines, on which B comes from a random side in a random orientation.
std::vector<SweepRow> sweep_through_contact(const MeshFile& a, const MeshFile& b,
                                            std::size_t approaches, std::uint64_t seed);

}  // namespace graze::cli
