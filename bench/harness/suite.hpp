#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

/// Work that is ready to be timed.
struct Trial {
  std::size_t items = 1;                         ///< The queries or triangles of one pass.
  std::function<void()> pass;                    ///< All that is timed.
  std::function<std::vector<Answer>()> answers;  ///< Those of the last pass, if it has any.
  std::function<double()> bytes;                 ///< If set, it is measured instead of `pass`.
  bool is_parallel = false;                      ///< If so, the time is that of the wall clock.
  std::string setting{};                         ///< If set, it replaces that of the `Case`.
  /// If set, the figure is what this gives after one pass.
  std::function<double()> median_seconds{};
};

/// The seconds or bytes for one item, in the best of the passes that fit into one turn.
double figure_of(const Trial& trial);

/// One cell and setting of a table, with the way to measure it.
struct Case {
  std::string measure, contender, setting;
  WorkloadKind kind;  ///< It runs on every workload of this kind.
  std::function<Trial(const Workload&)> prepare;
};

/// The workload with only its first `count` poses.
Workload with_first_poses(Workload workload, std::size_t count);

/// One of several ways to run a case, for where a full run of each would take too long.
struct Setting {
  std::string name;
  std::function<Trial(const Workload&)> prepare;
};

/// The trial of the setting that is fastest on a sample of the poses, or was in the first round.
Trial fastest_trial(const std::vector<Setting>& settings, const Workload& workload);

/// The `main` of a library's program, which takes the arguments of a `Turn`. It runs the selected
/// cases, and stores the best pass of each so far, with its answers.
int run_cases(int argc, char** argv, const std::string& library, const std::vector<Case>& cases);

/// The bytes that the process has taken from the heap and not given back.
double heap_bytes();

}  // namespace graze::bench
