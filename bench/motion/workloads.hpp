#pragma once

#include <cstdint>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// For each pair of meshes near contact among `others`, paths that slide and paths that also turn.
std::vector<Workload> motion_workloads(const std::vector<Workload>& others, std::uint64_t seed);

}  // namespace graze::bench
