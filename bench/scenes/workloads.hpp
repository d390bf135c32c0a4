#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// The moving boxes, and the robot on each of its two sets of meshes that exists.
std::vector<Workload> scene_workloads(const std::filesystem::path& robot_folder,
                                      const std::filesystem::path& collision_meshes,
                                      std::uint64_t seed);

}  // namespace graze::bench
