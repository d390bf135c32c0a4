#include "scenes/workloads.hpp"

#include <string>

#include "graze/io.hpp"
#include "harness/program.hpp"
#include "robot/work_cell.hpp"
#include "workloads/stored.hpp"

namespace graze::bench {
namespace {

constexpr std::size_t configuration_count = 100'000;

/// The file of `folder` that has this name, or else the same name in another format.
std::filesystem::path file_like(const std::filesystem::path& name,
                                const std::filesystem::path& folder) {
  for (const char* format : {".stl", ".obj", ".ply"}) {
    std::filesystem::path other = (folder / name).replace_extension(format);
    if (!exists(folder / name) && exists(other)) return other;
  }
  return folder / name;
}

Workload robot_workload(const std::string& name, const std::filesystem::path& folder,
                        const std::filesystem::path& mesh_folder, std::uint64_t seed) {
  Workload workload{WorkloadKind::robot, name, {}, {}, {}};
  workload.query_count = configuration_count;
  const std::string text = read_file(folder / "chain.json");
  const robot::Chain chain(text);
  std::vector<Shape> models;
  for (const robot::Link& link : chain.links()) {
    const TriangleMesh mesh = load_mesh(file_like(link.mesh_file, mesh_folder));
    workload.meshes.push_back(stored(mesh));
    models.emplace_back(Model(mesh));
  }
  workload.robot = {text, pairs_to_ignore(chain, models), {}, robot::workshop_clearance, seed};
  for (const auto& [shape, pose] : robot::workshop())
    workload.robot.obstacles.push_back({stored_primitive(shape), stored(pose)});
  return workload;
}

}  // namespace

std::vector<Workload> scene_workloads(const std::filesystem::path& robot_folder,
                                      const std::filesystem::path& collision_meshes,
                                      std::uint64_t seed) {
  std::vector<Workload> workloads;
  for (const auto& [boxes, steps] : {std::pair{1000U, 1000}, {10'000, 200}, {100'000, 50}}) {
    for (const std::uint32_t stride : {1, 10}) {
      const std::string name = std::to_string(boxes) + (stride == 1 ? "-all" : "-tenth");
      Workload& workload = workloads.emplace_back(Workload{WorkloadKind::swarm, name, {}, {}, {}});
      workload.query_count = steps;
      workload.swarm = {boxes, stride, seed};
    }
  }
  if (!exists(robot_folder)) {
    say_skipped("The robot", robot_folder);
    return workloads;
  }
  if (exists(collision_meshes)) {
    workloads.push_back(robot_workload("collision-meshes", robot_folder, collision_meshes, seed));
  } else {
    say_skipped("The robot on its collision meshes", collision_meshes);
  }
  workloads.push_back(robot_workload("visual-meshes", robot_folder, robot_folder, seed));
  // Planners use the collision meshes, on which Graze's lead is smaller.
  workloads.back().is_in_means = false;
  return workloads;
}

}  // namespace graze::bench
