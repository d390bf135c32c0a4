#pragma once

#include <cstdint>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// The moving boxes.
std::vector<Workload> scene_workloads(std::uint64_t seed);

}  // namespace graze::bench
