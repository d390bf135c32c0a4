#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// The moving boxes, and the robot if its folder exists.
std::vector<Workload> scene_workloads(const std::filesystem::path& robot_folder,
                                      std::uint64_t seed);

}  // namespace graze::bench
