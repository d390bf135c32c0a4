#pragma once

// `ModelOptions::quick_build`: its time, and what queries then cost.

#include <vector>

#include "convex/graze_convex.hpp"
#include "graze/collision.hpp"
#include "harness/pose_trial.hpp"

namespace graze::bench {

/// A checkout that serves as the baseline may have only the full build.
template <class Options = ModelOptions>
Options build_options([[maybe_unused]] bool is_quick) {
  Options options;
  if constexpr (requires { options.quick_build; }) options.quick_build = is_quick;
  return options;
}

template <class Library>
void add_quick_build_cases(std::vector<Case>& cases) {
  for (const WorkloadKind kind : {WorkloadKind::mesh, WorkloadKind::large_mesh}) {
    cases.push_back({"quick_build", "Graze", "", kind, [](const Workload& workload) {
                       const auto pass = [mesh = Library::input(workload.meshes.at(0))] {
                         const Model built(mesh, build_options(true));
                       };
                       return Trial{workload.meshes[0].triangles.size(), pass, {}, {}};
                     }});
  }
  const auto add = [&](const char* measure, bool is_distance, bool is_quick) {
    cases.push_back(
        {measure, is_quick ? "quick" : "full", "", WorkloadKind::mesh_pair,
         [=](const Workload& workload) {
           const Model a(Library::input(workload.meshes.at(0)), build_options(is_quick));
           const Model b(Library::input(workload.meshes.at(1)), build_options(is_quick));
           const bool is_cut_short = is_distance && workload.distance_poses != 0;
           return pose_trial<Library>(
               is_cut_short ? with_first_poses(workload, workload.distance_poses) : workload,
               [=](const Pose& pose_a, const Pose& pose_b) -> double {
                 if (is_distance) return distance(a, pose_a, b, pose_b).distance;
                 return intersects(a, pose_a, b, pose_b) ? 1 : 0;
               });
         }});
  };
  for (const bool is_quick : {true, false}) {
    add("quick_intersects", false, is_quick);
    add("quick_distance", true, is_quick);
  }
}

}  // namespace graze::bench
