#include "harness/suite.hpp"

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <limits>
#include <optional>

#include "harness/measures.hpp"
#include "harness/program.hpp"
#include "harness/turn.hpp"

namespace graze::bench {
namespace {

constexpr double seconds_of_a_turn = 0.1, seconds_of_a_sample = 0.02;

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Repeats the pass until `seconds` are used. Other work on the machine only ever adds time, so
/// the least counts.
double best_pass(const Trial& trial, double seconds) {
  const auto now = trial.is_parallel ? wall_seconds : thread_seconds;
  double best = std::numeric_limits<double>::infinity();
  // A virtual machine's clock now and then loses some microseconds, and the least time would be
  // just that one. So short passes are timed together.
  constexpr double shortest_timing = 0.002;
  int passes = 1;
  for (double used = 0; used < seconds;) {
    const double start = now();
    for (int i = 0; i < passes; ++i) trial.pass();
    const double taken = now() - start;
    if (taken < shortest_timing) {
      passes *= 2;
      continue;
    }
    best = std::min(best, taken / passes);
    used += taken;
  }
  return best;
}

std::vector<Standing> standings(const std::vector<Result>& row, const std::string& measure) {
  const std::string_view subject = std::ranges::find(measures, measure, &Measure::name)->subject;
  std::vector<Standing> peers;
  for (const Result& result : row) {
    if (result.contender != subject) peers.push_back({result.contender, result.figure});
  }
  return peers;
}

/// The workload is read only if a case needs it.
void run_case(const Case& one, const Turn& turn, const std::string& library,
              std::optional<Workload>& workload) {
  const std::vector<Result> row =
      turn.is_first ? std::vector<Result>() : turn.results.results(one.measure, turn.entry.name);
  const auto earlier = std::ranges::find_if(row, [&](const Result& result) {
    return result.contender == one.contender &&
           (one.setting.empty() || result.setting == one.setting);
  });
  const bool has_run = earlier != row.end();
  if (has_run && sits_out({one.contender, earlier->figure}, standings(row, one.measure))) return;

  if (!workload) workload = turn.workloads.read(turn.entry);
  workload->settled_setting = has_run ? earlier->setting : "";
  std::cerr << one.measure << '/' << workload->name << ": " << one.contender << ' ' << one.setting
            << '\n';
  const Trial trial = one.prepare(*workload);
  Result result{one.measure, workload->name, one.contender, one.setting, library, figure_of(trial),
                {}};
  if (has_run && earlier->figure <= result.figure) return;
  if (!trial.setting.empty()) result.setting = trial.setting;
  if (trial.answers) result.answers = trial.answers();
  turn.results.write(result, one.setting);
}

const Setting& fastest_setting(const std::vector<Setting>& settings, const Workload& workload) {
  if (settings.size() == 1) return settings[0];
  const auto settled = std::ranges::find(settings, workload.settled_setting, &Setting::name);
  if (settled != settings.end()) return *settled;

  constexpr std::size_t poses_for_one_sampled = 25;
  // A broad phase shows its lasting speed only after some steps.
  constexpr std::size_t fewest_steps = 20;
  Workload sample = with_first_poses(
      workload, std::max<std::size_t>(workload.poses_a.size() / poses_for_one_sampled, 1));
  sample.query_count = std::max(workload.query_count / poses_for_one_sampled, fewest_steps);
  std::vector<double> seconds;
  seconds.reserve(settings.size());
  for (const Setting& setting : settings) {
    seconds.push_back(best_pass(setting.prepare(sample), seconds_of_a_sample));
    sample.seconds_to_beat = std::ranges::min(seconds);
  }
  return settings[std::ranges::min_element(seconds) - seconds.begin()];
}

}  // namespace

Workload with_first_poses(Workload workload, std::size_t count) {
  workload.poses_a.resize(count);
  workload.poses_b.resize(count);
  return workload;
}

Trial fastest_trial(const std::vector<Setting>& settings, const Workload& workload) {
  const Setting& fastest = fastest_setting(settings, workload);
  Trial trial = fastest.prepare(workload);
  trial.setting = fastest.name;
  return trial;
}

double figure_of(const Trial& trial) {
  if (trial.median_seconds) {
    trial.pass();
    return trial.median_seconds();
  }
  return (trial.bytes ? trial.bytes() : best_pass(trial, seconds_of_a_turn)) / trial.items;
}

int run_cases(int argc, char** argv, const std::string& library, const std::vector<Case>& cases) {
  return exit_status_of([&] {
    const Turn turn(argc, argv);
    std::optional<Workload> workload;
    for (const Case& one : cases) {
      if (turn.selects(one.kind, one.measure)) run_case(one, turn, library, workload);
    }
    return 0;
  });
}

double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

}  // namespace graze::bench
