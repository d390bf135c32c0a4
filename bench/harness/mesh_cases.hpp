#pragma once

// The measures on meshes, written once for all libraries. A `Library` has:
//   Input, Tree, Placement     its mesh, built model and pose
//   input(StoredMesh), placement(StoredPose), build(Input)      static
//   intersects(a, pose_a, b, pose_b), intersecting_triangles(...)     may reuse its own buffers

#include <benchmark/benchmark.h>

#include <memory>
#include <string>
#include <vector>

#include "harness/suite.hpp"

namespace graze::bench {

/// A `mesh_pair` workload in a library's own types, so that no conversion is timed.
template <class Library>
struct PlacedPair {
  explicit PlacedPair(const Workload& workload)
      : a(Library::build(Library::input(workload.meshes.at(0)))),
        b(Library::build(Library::input(workload.meshes.at(1)))) {
    for (const StoredPose& pose : workload.poses_a) poses_a.push_back(Library::placement(pose));
    for (const StoredPose& pose : workload.poses_b) poses_b.push_back(Library::placement(pose));
  }

  typename Library::Tree a, b;
  std::vector<typename Library::Placement> poses_a, poses_b;
};

template <class Library, auto query>
Trial query_trial(const Workload& workload) {
  const auto pair = std::make_shared<const PlacedPair<Library>>(workload);
  const auto answers = std::make_shared<std::vector<Answer>>(workload.poses_a.size());
  const auto pass = [pair, answers, library = Library()]() mutable {
    for (std::size_t i = 0; i < answers->size(); ++i) {
      (*answers)[i] = (library.*query)(pair->a, pair->poses_a[i], pair->b, pair->poses_b[i]);
    }
  };
  return {answers->size(), pass, [answers] { return *answers; }, {}};
}

template <class Library>
Trial build_trial(const Workload& workload) {
  const auto pass = [input = Library::input(workload.meshes.at(0))] {
    benchmark::DoNotOptimize(Library::build(input));
  };
  return {workload.meshes[0].triangles.size(), pass, {}, {}};
}

template <class Library>
Trial memory_trial(const Workload& workload) {
  const auto bytes = [input = Library::input(workload.meshes.at(0))] {
    const double before = heap_bytes();
    const auto tree = Library::build(input);
    benchmark::DoNotOptimize(tree);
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
