#pragma once

#include <memory>
#include <type_traits>
#include <vector>

#include "harness/suite.hpp"

namespace graze::bench {

/// The poses in a library's own type, so that no conversion is timed.
template <class Library>
std::vector<typename Library::Placement> placements(const std::vector<StoredPose>& poses) {
  std::vector<typename Library::Placement> converted;
  converted.reserve(poses.size());
  for (const StoredPose& pose : poses) converted.push_back(Library::placement(pose));
  return converted;
}

/// A trial of `query(pose_a, pose_b)`, which gives an `Answer` or a number, on each pose in order.
template <class Library, class Query>
Trial pose_trial(const Workload& workload, Query query) {
  const auto poses_a = placements<Library>(workload.poses_a);
  const auto poses_b = placements<Library>(workload.poses_b);
  const auto answers = std::make_shared<std::vector<Answer>>(poses_a.size());
  const auto pass = [=, query = std::move(query)]() mutable {
    for (std::size_t i = 0; i < poses_a.size(); ++i) {
      if constexpr (std::is_same_v<decltype(query(poses_a[i], poses_b[i])), Answer>) {
        (*answers)[i] = query(poses_a[i], poses_b[i]);
      } else {
        (*answers)[i].value = query(poses_a[i], poses_b[i]);
      }
    }
  };
  return {answers->size(), pass, [answers] { return *answers; }, {}};
}

}  // namespace graze::bench
