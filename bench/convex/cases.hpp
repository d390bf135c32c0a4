#pragma once

// The measures on convex shapes, written once for all libraries. A `Library` has:
//   Solid, Placement                        its shape and pose
//   solid(StoredSolid), placement(StoredPose)      static
//   a constructor from two solids and whether the distance is signed
//   distance(pose_a, pose_b)                may reuse its own buffers

#include <memory>
#include <string>
#include <vector>

#include "harness/suite.hpp"

namespace graze::bench {

template <class Library, bool is_signed>
Trial convex_trial(const Workload& workload) {
  struct State {
    Library library;
    std::vector<typename Library::Placement> poses_a{}, poses_b{};
    std::vector<Answer> answers{};
  };
  const std::shared_ptr<State> state(new State{Library(
      Library::solid(workload.solids.at(0)), Library::solid(workload.solids.at(1)), is_signed)});
  for (const StoredPose& pose : workload.poses_a)
    state->poses_a.push_back(Library::placement(pose));
  for (const StoredPose& pose : workload.poses_b)
    state->poses_b.push_back(Library::placement(pose));
  state->answers.resize(workload.poses_a.size());
  const auto pass = [state] {
    auto& [library, poses_a, poses_b, answers] = *state;
    for (std::size_t i = 0; i < answers.size(); ++i)
      answers[i].value = library.distance(poses_a[i], poses_b[i]);
  };
  return {state->answers.size(), pass, [state] { return state->answers; }, {}};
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
