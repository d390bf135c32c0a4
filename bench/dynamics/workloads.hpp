#pragma once

#include <filesystem>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// Rings in a bowl, the piles of primitives and bins of scans that `scene_folder` has, chains and
/// ragdolls.
std::vector<Workload> pile_workloads(const std::filesystem::path& scene_folder);

}  // namespace graze::bench
