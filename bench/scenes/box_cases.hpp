#pragma once

// Moving boxes and listing the pairs that overlap, written once for all libraries.

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <random>
#include <vector>

#include "harness/suite.hpp"
#include "harness/turn.hpp"

namespace graze::bench {

/// Boxes along the axes that fly straight and bounce off the walls of a cube. All lengths are
/// multiples of 2^-12 and below 2^11, so that a library in floats sees the same boxes.
class Swarm {
 public:
  using Triple = std::array<double, 3>;

  explicit Swarm(const StoredSwarm& stored)
      : stride_(stored.moving_stride),
        side_(static_cast<int>(std::cbrt(stored.boxes * volume_for_a_box) * ticks)) {
    std::mt19937_64 engine(stored.seed);
    const auto draw = [&](int low, int high) {
      std::uniform_int_distribution between(low, high);
      return Ticks{between(engine), between(engine), between(engine)};
    };
    for (std::size_t i = 0; i < stored.boxes; ++i) {
      half_sizes_.push_back(in_units(draw(ticks / 4, 3 * ticks / 4)));
      flights_.push_back({draw(0, side_), draw(-ticks / 10, ticks / 10)});
    }
  }

  std::size_t size() const { return flights_.size(); }
  const Triple& half_size(std::size_t box) const { return half_sizes_[box]; }
  Triple center(std::size_t box) const { return in_units(flights_[box].position); }

  /// Calls `move(box, center)` for each box that moves.
  template <class Move>
  void step(const Move& move) {
    for (std::size_t box = 0; box < size(); box += stride_) {
      auto& [position, velocity] = flights_[box];
      for (int i = 0; i < 3; ++i) {
        if (position[i] < 0 || position[i] > side_) velocity[i] = -velocity[i];
        position[i] += velocity[i];
      }
      move(box, center(box));
    }
  }

 private:
  using Ticks = std::array<int, 3>;
  static constexpr int ticks = 1 << 12;
  static constexpr double volume_for_a_box = 5;

  struct Flight {
    Ticks position, velocity;
  };

  static Triple in_units(const Ticks& t) {
    return {1.0 * t[0] / ticks, 1.0 * t[1] / ticks, 1.0 * t[2] / ticks};
  }

  std::size_t stride_;
  int side_;
  std::vector<Triple> half_sizes_;
  std::vector<Flight> flights_;
};

/// A `BroadPhase` is built from a `Swarm` and `options`. It has `move(box, center)`, and
/// `list_pairs(take)`, which calls `take(a, b)` for each two boxes that overlap.
///
/// A later pass flies on from the one before, so that no tree is ever fresh again.
template <class BroadPhase, class... Options>
Setting swarm_setting(const std::string& name, Options... options) {
  const auto prepare = [=](const Workload& workload) {
    const auto swarm = std::make_shared<Swarm>(workload.swarm);
    const auto broad_phase = std::make_shared<BroadPhase>(*swarm, options...);
    broad_phase->list_pairs([](std::size_t, std::size_t) {});
    const auto answers = std::make_shared<std::vector<Answer>>();
    const std::size_t steps = workload.query_count;
    const auto pass = [=, limit = workload.seconds_to_beat] {
      const double start = thread_seconds();
      for (std::size_t step = 0; step < steps; ++step) {
        // Some settings wear a large tree out, and would take many minutes to lose.
        if (limit > 0 && thread_seconds() - start > limit) return;
        swarm->step([&](std::size_t box, const auto& center) { broad_phase->move(box, center); });
        Answer answer;
        broad_phase->list_pairs(
            [&](std::size_t a, std::size_t b) { answer.add_pair(std::min(a, b), std::max(a, b)); });
        if (answers->size() < steps) answers->push_back(answer);
      }
    };
    return Trial{steps, pass, [answers] { return *answers; }, {}};
  };
  return {name, prepare};
}

inline Case swarm_case(const std::string& contender, const std::vector<Setting>& settings) {
  return {"broad_phase", contender, "", WorkloadKind::swarm,
          [settings](const Workload& workload) { return fastest_trial(settings, workload); }};
}

}  // namespace graze::bench
