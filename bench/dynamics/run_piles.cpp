#include <algorithm>
#include <ctime>
#include <iostream>
#include <stdexcept>

#include "dynamics/piles.hpp"
#include "dynamics/step_record.hpp"
#include "harness/program.hpp"

namespace graze::bench {
namespace {

constexpr int all_steps = 1200, first_settled_step = 1080, steps_between_samples = 30;

// The scene `bowl` itself always runs to its end.
constexpr double most_seconds_for_larger_pile = 100;

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

StepRecord run_pile(int rings, const std::string& name, const EngineMaker& make) {
  const Pile pile = make_pile(rings);
  const PileJudge judge(pile);
  const std::unique_ptr<Engine> engine = make(pile);
  StepRecord record{name, rings};
  std::vector<RingState> states(rings);
  double total = 0;
  for (int step = 1; step <= all_steps; ++step) {
    const double start = processor_seconds();
    engine->step();
    total += record.step_seconds.emplace_back(processor_seconds() - start);

    for (int i = 0; i < rings; ++i) states[i] = engine->ring(i);
    if (step > first_settled_step) {
      const double speed = std::ranges::max(states, {}, &RingState::speed).speed;
      record.late_speed = std::max(record.late_speed, speed);
    }
    if (step % steps_between_samples != 0) continue;
    record.overlap = std::max(record.overlap, judge.overlap(states));
    if (rings != pile_sizes.front() && total > most_seconds_for_larger_pile) break;
  }
  return record;
}

}  // namespace

int run_piles(int argc, char** argv, const std::string& engine, const EngineMaker& make) {
  return exit_status_of([&] {
    if (argc != 3) throw std::runtime_error("expected FOLDER FILTER");
    for (const int rings : pile_sizes) {
      if (!is_pile_selected(argv[2], rings)) continue;
      std::cerr << "step/" << rings << " rings: " << engine << '\n';
      store_step_record(argv[1], run_pile(rings, engine, make));
    }
    return 0;
  });
}

}  // namespace graze::bench
