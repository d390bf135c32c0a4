#pragma once

// A `QueryCache` on a path, beside the same query without one.

#include <algorithm>
#include <string>
#include <vector>

#include "distance/graze_meshes.hpp"

namespace graze::bench {

template <bool with_cache>
Trial path_distance_trial(const Workload& workload) {
  const std::vector<Shape> pair = GrazeMesh::bodies(workload);
  return pose_trial<GrazeConvex>(workload, [a = pair.at(0), b = pair.at(1), cache = QueryCache()](
                                               const Pose& pose_a, const Pose& pose_b) mutable {
    return (with_cache ? distance(a, pose_a, b, pose_b, cache) : distance(a, pose_a, b, pose_b))
        .distance;
  });
}

/// The limit is half of the gap that a path keeps.
template <bool with_cache>
Trial path_within_trial(const Workload& workload) {
  const std::vector<Shape> pair = GrazeMesh::bodies(workload);
  const double limit =
      path_gap / 2 * std::min(reach_of(workload.meshes.at(0)), reach_of(workload.meshes.at(1)));
  return pose_trial<GrazeConvex>(
      workload, [a = pair.at(0), b = pair.at(1), limit, cache = QueryCache()](
                    const Pose& pose_a, const Pose& pose_b) mutable {
        return with_cache ? within_distance(a, pose_a, b, pose_b, limit, cache)
                          : within_distance(a, pose_a, b, pose_b, limit);
      });
}

inline void add_path_cases(std::vector<Case>& cases) {
  const auto add = [&](const std::string& measure, WorkloadKind kind, auto cached, auto plain) {
    for (const bool with_cache : {true, false}) {
      cases.push_back({measure, with_cache ? "with cache" : "without", "", kind,
                       [trial = with_cache ? cached : plain](const Workload& workload) {
                         if (workload.distance_poses == 0) return trial(workload);
                         return trial(with_first_poses(workload, workload.distance_poses));
                       }});
    }
  };
  add("hull_cache", WorkloadKind::hull_path, path_distance_trial<true>, path_distance_trial<false>);
  for (const auto& [pace, kind] :
       {std::pair{"_slow", WorkloadKind::slow_mesh_path}, std::pair{"", WorkloadKind::mesh_path},
        std::pair{"_jumps", WorkloadKind::mesh_pair}}) {
    add(std::string("mesh_cache") + pace, kind, path_distance_trial<true>,
        path_distance_trial<false>);
    add(std::string("within_cache") + pace, kind, path_within_trial<true>,
        path_within_trial<false>);
  }
}

}  // namespace graze::bench
