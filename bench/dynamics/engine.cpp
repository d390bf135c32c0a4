#include "dynamics/engine.hpp"

#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>

#include "harness/program.hpp"
#include "harness/turn.hpp"

namespace graze::bench {
namespace {

constexpr std::size_t first_settled_step = 1080;

/// Runs all of the pile's steps, or as many as fit into its processor time.
void simulate(Engine& engine, const Workload& workload, StepRecord& record) {
  const std::size_t bodies = workload.pile.bodies.size();
  double used = 0;
  for (std::size_t step = 1; step <= workload.query_count && used < workload.pile.most_seconds;
       ++step) {
    const double start = thread_seconds();
    engine.step();
    used += record.step_seconds.emplace_back(thread_seconds() - start);
    record.has_diverged = engine.has_diverged();
    if (record.has_diverged) return;

    for (std::size_t i = 0; i < bodies && !workload.pile.joints.empty(); ++i)
      record.trajectory.poses.push_back(engine.pose(i));
    for (std::size_t i = 0; i < bodies && step > first_settled_step; ++i)
      record.late_speed = std::max(record.late_speed, engine.speed(i));
    if (step % StepRecord::steps_between_snapshots != 0) continue;
    std::vector<BodyPose>& snapshot = record.snapshots.emplace_back(bodies);
    for (std::size_t i = 0; i < bodies; ++i) snapshot[i] = engine.pose(i);
  }
}

Standing standing_of(const StepRecord& record) {
  const std::vector<double>& steps = record.step_seconds;
  return {record.contender, std::accumulate(steps.begin(), steps.end(), 0.0) / steps.size()};
}

}  // namespace

int run_pile(int argc, char** argv, const std::string& contender, const std::string& version,
             const EngineMaker& make, const Fallback& fallback) {
  return exit_status_of([&] {
    const Turn turn(argc, argv);
    if (!turn.selects(WorkloadKind::pile, "step")) return 0;
    StepRecord earlier;
    if (!turn.is_first) {
      std::vector<Standing> peers;
      for (const StepRecord& record : turn.results.step_records(turn.entry.name)) {
        if (record.contender == contender) earlier = record;
        if (record.contender != "Graze" && !record.has_diverged)
          peers.push_back(standing_of(record));
      }
      if (sits_out(standing_of(earlier), peers)) return 0;
    }
    const Workload workload = turn.workloads.read(turn.entry);
    const std::unique_ptr<Engine> engine = make(workload.pile);
    if (!engine) return 0;
    std::cerr << "step/" << turn.entry.name << ": " << contender << '\n';
    StepRecord record{workload.name, contender, contender + " " + version};
    simulate(*engine, workload, record);
    if (record.has_diverged && fallback.make) {
      StepRecord second{workload.name, contender, record.library + " (" + fallback.name + ")"};
      simulate(*fallback.make(workload.pile), workload, second);
      if (!second.has_diverged) record = std::move(second);
    }

    // Every engine repeats itself exactly, so each step can keep its best time.
    if (earlier.step_seconds.size() > record.step_seconds.size()) std::swap(earlier, record);
    for (std::size_t i = 0; i < earlier.step_seconds.size(); ++i)
      record.step_seconds[i] = std::min(record.step_seconds[i], earlier.step_seconds[i]);
    turn.results.write(record);
    return 0;
  });
}

}  // namespace graze::bench
