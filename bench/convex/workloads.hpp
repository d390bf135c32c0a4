#pragma once

#include <cstdint>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// Each pair of primitives, and hulls of three sizes, both apart and overlapping.
std::vector<Workload> convex_workloads(std::uint64_t seed);

}  // namespace graze::bench
