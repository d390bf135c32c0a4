#pragma once

#include <string>
#include <vector>

#include "harness/suite.hpp"

namespace graze::bench {

/// An answer is the time of impact, or this.
inline constexpr double no_impact = 2;

inline Case impact_case(const std::string& contender, const std::vector<Setting>& settings) {
  return {"mesh_impact", contender, "", WorkloadKind::mesh_motion,
          [settings](const Workload& workload) { return fastest_trial(settings, workload); }};
}

}  // namespace graze::bench
