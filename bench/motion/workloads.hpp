#pragma once

#include <cstdint>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// For each pair of meshes near contact among `others`, paths that slide, turn and pass.
std::vector<Workload> motion_workloads(const std::vector<Workload>& others, std::uint64_t seed);

}  // namespace graze::bench
