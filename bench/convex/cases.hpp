#pragma once

// The measures on convex shapes, written once for all libraries. A `Library` has:
//   Solid, Placement                        its shape and pose
//   solid(StoredSolid), placement(StoredPose)      static
//   a constructor from two solids and whether the distance is signed
//   distance(pose_a, pose_b)                may reuse its own buffers

#include <memory>
#include <string>
#include <vector>

#include "harness/pose_trial.hpp"

namespace graze::bench {

template <class Library, bool is_signed>
Trial convex_trial(const Workload& workload) {
  const auto library = std::make_shared<Library>(Library::solid(workload.solids.at(0)),
                                                 Library::solid(workload.solids.at(1)), is_signed);
  return pose_trial<Library>(workload, [library](const auto& pose_a, const auto& pose_b) {
    return library->distance(pose_a, pose_b);
  });
}

template <class Library>
void add_convex_distance_cases(std::vector<Case>& cases, const std::string& contender,
                               const std::string& setting) {
  const auto trial = convex_trial<Library, false>;
  cases.push_back({"hull_distance", contender, setting, WorkloadKind::hulls_apart, trial});
  cases.push_back(
      {"primitive_distance", contender, setting, WorkloadKind::primitives_apart, trial});
}

template <class Library>
void add_convex_cases(std::vector<Case>& cases, const std::string& contender,
                      const std::string& setting) {
  add_convex_distance_cases<Library>(cases, contender, setting);
  const auto trial = convex_trial<Library, true>;
  cases.push_back({"hull_depth", contender, setting, WorkloadKind::hulls_overlapping, trial});
  cases.push_back(
      {"primitive_depth", contender, setting, WorkloadKind::primitives_overlapping, trial});
}

}  // namespace graze::bench
