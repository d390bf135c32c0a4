#include "harness/suite.hpp"

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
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

Result run_case(const Case& one, const Workload& workload, const std::string& library) {
  std::cerr << one.measure << '/' << workload.name << ": " << one.contender << ' ' << one.setting
            << '\n';
  const Trial trial = one.prepare(workload);
  Result result{one.measure, workload.name, one.contender, one.setting, library, 0, {}};
  result.figure = figure_of(trial);
  if (trial.answers) result.answers = trial.answers();
  return result;
}

}  // namespace

double figure_of(const Trial& trial) {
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
        store.add(run_case(one, workload, library));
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
