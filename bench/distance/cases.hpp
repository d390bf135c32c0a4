#pragma once

// The measures of a mesh against a mesh or a primitive, written once for all libraries. They reuse
// the `Library` types of convex/cases.hpp, whose solids may be meshes too.

#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "harness/pose_trial.hpp"

namespace graze::bench {

/// A trial of the median time of `query(pose_a, pose_b)`. Its answers are whether
/// `shows_a_gap(pose_a, pose_b, result)`, which is not timed.
template <class Library, class Query, class Check>
Trial median_trial(const Workload& workload, const Query& query, const Check& shows_a_gap) {
  const auto seconds = std::make_shared<std::vector<double>>();
  Trial trial = pose_trial<Library>(workload, [=](const auto& pose_a, const auto& pose_b) {
    const auto start = std::chrono::steady_clock::now();
    const auto result = query(pose_a, pose_b);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    seconds->push_back(taken.count());
    return shows_a_gap(pose_a, pose_b, result) ? 1.0 : 0.0;
  });
  trial.median_seconds = [seconds] {
    std::ranges::sort(*seconds);
    return (*seconds)[seconds->size() / 2];
  };
  return trial;
}

/// A library with one kind of tree. `build` makes a `Library::Solid` from a `StoredMesh`.
template <class Library, auto build>
struct MeshContender {
  using Solid = typename Library::Solid;

  /// The workload's meshes, and then its solids.
  static std::vector<Solid> bodies(const Workload& workload) {
    // Cases in a row share their meshes, and the peers build slowly.
    static std::vector<StoredMesh> last_meshes;
    static std::vector<Solid> trees;
    if (workload.meshes != last_meshes) {
      last_meshes = workload.meshes;
      trees.clear();
      for (const StoredMesh& mesh : last_meshes) trees.push_back(build(mesh));
    }
    std::vector<Solid> all = trees;
    for (const StoredSolid& solid : workload.solids) all.push_back(Library::solid(solid));
    return all;
  }

  static Trial distance(const Workload& workload) {
    const std::vector<Solid> pair = bodies(workload);
    const auto library = std::make_shared<Library>(pair.at(0), pair.at(1), /*is_signed=*/false);
    // The peers give some negative number for shapes that meet.
    return pose_trial<Library>(workload, [library](const auto& pose_a, const auto& pose_b) {
      return std::max<double>(library->distance(pose_a, pose_b), 0);
    });
  }

  static Trial median_distance(const Workload& workload) {
    const std::vector<Solid> pair = bodies(workload);
    const auto library = std::make_shared<Library>(pair.at(0), pair.at(1), /*is_signed=*/false);
    return median_trial<Library>(
        workload,
        [library](const auto& pose_a, const auto& pose_b) {
          return library->distance(pose_a, pose_b);
        },
        [](const auto& /*pose_a*/, const auto& /*pose_b*/, double gap) { return gap > 0; });
  }

  /// `Collider` is built from two solids, and called with two poses.
  template <class Collider>
  static Trial intersects(const Workload& workload) {
    const std::vector<Solid> pair = bodies(workload);
    return pose_trial<Library>(workload, Collider{pair.at(0), pair.at(1)});
  }
};

/// The ways in which one library can run each measure.
struct MeshSettings {
  std::vector<Setting> mesh_distance, primitive_distance, primitive_intersects;
};

inline void add_mesh_distance_cases(std::vector<Case>& cases, const std::string& contender,
                                    const MeshSettings& settings) {
  const auto add = [&](const char* measure, WorkloadKind kind, const std::vector<Setting>& ways) {
    const auto prepare = [ways](const Workload& workload) {
      if (workload.distance_poses == 0) return fastest_trial(ways, workload);
      return fastest_trial(ways, with_first_poses(workload, workload.distance_poses));
    };
    cases.push_back({measure, contender, "", kind, prepare});
  };
  add("mesh_distance", WorkloadKind::mesh_pair, settings.mesh_distance);
  add("shape_mesh_distance", WorkloadKind::mesh_and_primitive, settings.primitive_distance);
  add("shape_mesh_intersects", WorkloadKind::mesh_and_primitive, settings.primitive_intersects);
}

/// No peer has a depth for meshes, so one is timed on the distance of the poses that are apart.
inline void add_peer_depth_case(std::vector<Case>& cases, const std::string& contender,
                                const std::vector<Setting>& ways) {
  const auto prepare = [ways](Workload workload) {
    std::ranges::reverse(workload.poses_a);
    std::ranges::reverse(workload.poses_b);
    return fastest_trial(ways, with_first_poses(workload, workload.poses_a.size() / 2));
  };
  cases.push_back({"mesh_depth", contender, "", WorkloadKind::mesh_overlaps, prepare});
}

}  // namespace graze::bench
