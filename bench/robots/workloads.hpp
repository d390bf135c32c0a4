#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "graze/robot.hpp"
#include "harness/records.hpp"

namespace graze::bench {

/// With one empty scene, and no queries yet.
Workload stored_robot(const std::string& name, const Robot& robot);

/// The robots of a folder, if it exists. `visual_meshes` holds those of the Panda.
std::vector<Workload> robot_workloads(const std::filesystem::path& robots,
                                      const std::filesystem::path& visual_meshes,
                                      std::uint64_t seed);

}  // namespace graze::bench
