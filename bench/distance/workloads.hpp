#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

inline constexpr std::size_t primitive_count = 3;

/// A sphere, a capsule or a box, by turns, near contact with a centred mesh of radius 1.
Workload primitive_workload(std::size_t turn, const std::string& name, const StoredMesh& mesh,
                            std::uint64_t seed);

/// The pairs of meshes among `others` that ever meet, with the poses that do first.
std::vector<Workload> overlap_workloads(const std::vector<Workload>& others);

/// Smooth paths for the first few pairs of meshes among `others`, and for each pair of hulls.
std::vector<Workload> path_workloads(const std::vector<Workload>& others, std::uint64_t seed);

}  // namespace graze::bench
