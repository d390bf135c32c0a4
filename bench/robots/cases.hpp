#pragma once

// The measures on robots, written once for all libraries.

#include <algorithm>
#include <cmath>
#include <memory>
#include <span>
#include <vector>

#include "harness/suite.hpp"

namespace graze::bench {

using Values = std::span<const double>;

/// A `Cell` is built from a workload. `ask(cell, scene, values)` answers one query.
template <class Cell, class Ask>
Trial cell_trial(const Workload& workload, Ask ask) {
  const auto cell = std::make_shared<Cell>(workload);
  const auto answers = std::make_shared<std::vector<Answer>>(workload.query_count);
  const auto pass = [=, values = workload.robot.queries, width = workload.robot.query_width,
                     per_scene = workload.robot.queries_per_scene] {
    for (std::size_t first = 0, scene = 0; first < answers->size(); first += per_scene, ++scene) {
      for (std::size_t i = first; i < std::min(first + per_scene, answers->size()); ++i)
        (*answers)[i] = {static_cast<double>(ask(*cell, scene, Values(&values[i * width], width)))};
    }
  };
  return Trial{answers->size(), pass, [answers] { return *answers; }, {}};
}

/// The `Cell` has `is_free(scene, configuration)`.
template <class Cell>
Setting robot_setting(const std::string& name) {
  return {name, [](const Workload& workload) {
            return cell_trial<Cell>(workload, [](Cell& cell, std::size_t scene, Values values) {
              return cell.is_free(scene, values);
            });
          }};
}

inline Case robot_case(const std::string& contender, const std::vector<Setting>& settings) {
  return {"robot", contender, "", WorkloadKind::robot,
          [settings](const Workload& workload) { return fastest_trial(settings, workload); }};
}

}  // namespace graze::bench
