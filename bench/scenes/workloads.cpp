#include "scenes/workloads.hpp"

#include <iostream>
#include <stdexcept>
#include <string>

#include "graze/io.hpp"
#include "robot/work_cell.hpp"
#include "workloads/stored.hpp"

namespace graze::bench {
namespace {

constexpr std::size_t configuration_count = 100'000;

StoredSolid stored_obstacle(const Shape& shape) {
  if (const auto* box = shape.get_if<Box>())
    return {SolidType::box, {box->size().x(), box->size().y(), box->size().z()}};
  if (const auto* cylinder = shape.get_if<Cylinder>())
    return {SolidType::cylinder, {cylinder->radius(), cylinder->length()}};
  throw std::runtime_error("an obstacle is neither a box nor a cylinder");
}

Workload robot_workload(const std::filesystem::path& folder, std::uint64_t seed) {
  Workload workload{WorkloadKind::robot, "workshop", {}, {}, {}};
  workload.query_count = configuration_count;
  const std::string text = read_file(folder / "chain.json");
  const robot::Chain chain(text);
  std::vector<Shape> models;
  for (const robot::Link& link : chain.links()) {
    const TriangleMesh mesh = load_mesh(folder / link.mesh_file);
    workload.meshes.push_back(stored(mesh));
    models.emplace_back(Model(mesh));
  }
  workload.robot = {text, pairs_to_ignore(chain, models), {}, robot::workshop_clearance, seed};
  for (const auto& [shape, pose] : robot::workshop())
    workload.robot.obstacles.push_back({stored_obstacle(shape), stored(pose)});
  return workload;
}

}  // namespace

std::vector<Workload> scene_workloads(const std::filesystem::path& robot_folder,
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
  if (std::filesystem::exists(robot_folder)) {
    workloads.push_back(robot_workload(robot_folder, seed));
  } else {
    std::cout << "The robot was SKIPPED: there is no folder " << robot_folder << ".\n\n";
  }
  return workloads;
}

}  // namespace graze::bench
