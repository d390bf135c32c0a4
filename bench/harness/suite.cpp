#include "harness/suite.hpp"

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <stdexcept>

#include "harness/program.hpp"

namespace graze::bench {
namespace {

constexpr const char* bytes_counter = "bytes";

// Keeps the least time of one pass, or the least bytes. Other work on the machine only adds time.
class BestRun : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const auto bytes = run.counters.find(bytes_counter);
      figures_.push_back(bytes != run.counters.end() ? bytes->second.value
                                                     : run.real_accumulated_time / run.iterations);
    }
  }

  double figure() const {
    if (figures_.empty()) throw std::runtime_error("Google Benchmark's flags left nothing to run");
    return std::ranges::min(figures_);
  }

 private:
  std::vector<double> figures_;
};

double seconds_of_one_pass(const Trial& trial) {
  const auto start = std::chrono::steady_clock::now();
  trial.pass();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Result run_case(const Case& one, const Workload& workload, const std::string& library) {
  std::cerr << one.measure << '/' << workload.name << ": " << one.contender << ' ' << one.setting
            << '\n';
  const Trial trial = one.prepare(workload);
  Result result{one.measure, workload.name, one.contender, one.setting, library, 0, {}};
  if (!trial.setting.empty()) result.setting = trial.setting;
  result.figure = figure_of(trial);
  if (trial.answers) result.answers = trial.answers();
  return result;
}

}  // namespace

Workload with_first_poses(Workload workload, std::size_t count) {
  workload.poses_a.resize(count);
  workload.poses_b.resize(count);
  return workload;
}

Trial fastest_trial(const std::vector<Setting>& settings, const Workload& workload) {
  constexpr std::size_t poses_for_one_sampled = 25;
  // A broad phase shows its lasting speed only after some steps.
  constexpr std::size_t fewest_steps = 20;
  Workload sample = with_first_poses(
      workload, std::max<std::size_t>(workload.poses_a.size() / poses_for_one_sampled, 1));
  sample.query_count = std::max(workload.query_count / poses_for_one_sampled, fewest_steps);
  std::vector<double> seconds;
  seconds.reserve(settings.size());
  for (const Setting& setting : settings) {
    seconds.push_back(seconds_of_one_pass(setting.prepare(sample)));
  }
  const Setting& fastest = settings[std::ranges::min_element(seconds) - seconds.begin()];
  Trial trial = fastest.prepare(workload);
  trial.setting = fastest.name;
  return trial;
}

double figure_of(const Trial& trial) {
  if (trial.median_seconds) {
    trial.pass();
    return trial.median_seconds();
  }
  if (trial.may_be_slow) {
    constexpr double long_seconds = 0.1;
    const double seconds = seconds_of_one_pass(trial);
    if (seconds > long_seconds) return seconds / trial.items;
  }
  benchmark::ClearRegisteredBenchmarks();
  if (trial.bytes) {
    benchmark::RegisterBenchmark("trial", [&](benchmark::State& state) {
      while (state.KeepRunning()) state.counters[bytes_counter] = trial.bytes();
    })->Iterations(1);
  } else {
    benchmark::RegisterBenchmark("trial", [&](benchmark::State& state) {
      while (state.KeepRunning()) trial.pass();
    })->UseRealTime();
  }
  BestRun best;
  benchmark::RunSpecifiedBenchmarks(&best);
  return best.figure() / trial.items;
}

int run_cases(int argc, char** argv, const std::string& library, const std::vector<Case>& cases) {
  return exit_status_of([&] {
    benchmark::Initialize(&argc, argv);
    if (argc != 3) throw std::runtime_error("expected FOLDER FILTER [--benchmark_...]");
    const Store store(argv[1]);
    for (const Workload& workload : store.workloads()) {
      for (const Case& one : cases) {
        if (one.kind != workload.kind || !is_selected(argv[2], one.measure, workload.name))
          continue;
        store.add(run_case(one, workload, library), one.setting);
      }
    }
    return 0;
  });
}

double heap_bytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

}  // namespace graze::bench
