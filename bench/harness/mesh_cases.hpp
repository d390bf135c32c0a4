#pragma once

// The measures on meshes, written once for all libraries. A `Library` has:
//   Input, Tree, Placement     its mesh, built model and pose
//   input(StoredMesh), placement(StoredPose), build(Input)      static
//   intersects(a, pose_a, b, pose_b), intersecting_triangles(...)     may reuse its own buffers

#include <memory>
#include <string>
#include <vector>

#include "harness/pose_trial.hpp"

namespace graze::bench {

template <class Library>
struct TreePair {
  explicit TreePair(const Workload& workload)
      : a(Library::build(Library::input(workload.meshes.at(0)))),
        b(Library::build(Library::input(workload.meshes.at(1)))) {}

  typename Library::Tree a, b;
};

template <class Library, auto query>
Trial query_trial(const Workload& workload) {
  const auto trees = std::make_shared<const TreePair<Library>>(workload);
  return pose_trial<Library>(
      workload, [trees, library = Library()](const auto& pose_a, const auto& pose_b) mutable {
        return (library.*query)(trees->a, pose_a, trees->b, pose_b);
      });
}

template <class Library>
Trial build_trial(const Workload& workload) {
  const auto pass = [input = Library::input(workload.meshes.at(0))] { Library::build(input); };
  return {workload.meshes[0].triangles.size(), pass, {}, {}};
}

template <class Library>
Trial memory_trial(const Workload& workload) {
  const auto bytes = [input = Library::input(workload.meshes.at(0))] {
    const double before = heap_bytes();
    [[maybe_unused]] const auto tree = Library::build(input);
    return heap_bytes() - before;
  };
  return {workload.meshes[0].triangles.size(), {}, {}, bytes};
}

template <class Library>
void add_mesh_cases(std::vector<Case>& cases, const std::string& contender,
                    const std::string& setting) {
  const auto add = [&](const char* measure, WorkloadKind kind, Trial (*prepare)(const Workload&)) {
    cases.push_back({measure, contender, setting, kind, prepare});
  };
  add("intersects", WorkloadKind::mesh_pair, query_trial<Library, &Library::intersects>);
  add("pairs", WorkloadKind::mesh_pair, query_trial<Library, &Library::intersecting_triangles>);
  add("build", WorkloadKind::mesh, build_trial<Library>);
  add("memory", WorkloadKind::mesh, memory_trial<Library>);
}

}  // namespace graze::bench
