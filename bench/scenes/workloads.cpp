#include "scenes/workloads.hpp"

#include <string>

namespace graze::bench {

std::vector<Workload> scene_workloads(std::uint64_t seed) {
  std::vector<Workload> workloads;
  for (const auto& [boxes, steps] : {std::pair{1000U, 1000}, {10'000, 200}, {100'000, 50}}) {
    for (const std::uint32_t stride : {1, 10}) {
      const std::string name = std::to_string(boxes) + (stride == 1 ? "-all" : "-tenth");
      Workload& workload = workloads.emplace_back(Workload{WorkloadKind::swarm, name, {}, {}, {}});
      workload.query_count = steps;
      workload.swarm = {boxes, stride, seed};
    }
  }
  return workloads;
}

}  // namespace graze::bench
