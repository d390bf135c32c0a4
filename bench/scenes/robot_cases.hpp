#pragma once

// The job of demos/panda.cpp, written once for all libraries.

#include <memory>
#include <vector>

#include "harness/suite.hpp"
#include "robot/chain.hpp"

namespace graze::bench {

/// A `Cell` is built from a workload, and has `check(configuration)`, which gives a verdict.
template <class Cell>
Setting robot_setting(const std::string& name) {
  const auto prepare = [](const Workload& workload) {
    const auto cell = std::make_shared<Cell>(workload);
    const auto answers = std::make_shared<std::vector<Answer>>(workload.query_count);
    const robot::Chain chain(workload.robot.chain);
    const auto pass = [=, configurations =
                              chain.random_configurations(answers->size(), workload.robot.seed)] {
      for (std::size_t i = 0; i < configurations.size(); ++i) {
        const robot::Verdict verdict = cell->check(configurations[i]);
        (*answers)[i] = {verdict == robot::Verdict::free ? 1.0 : 0.0,
                         static_cast<std::uint64_t>(verdict)};
      }
    };
    return Trial{answers->size(), pass, [answers] { return *answers; }, {}};
  };
  return {name, prepare};
}

inline Case robot_case(const std::string& contender, const std::vector<Setting>& settings) {
  return {"robot", contender, "", WorkloadKind::robot,
          [settings](const Workload& workload) { return fastest_trial(settings, workload); }};
}

}  // namespace graze::bench
