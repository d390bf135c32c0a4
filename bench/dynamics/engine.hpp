#pragma once

// What a physics engine does for the measure `step`. No Eigen type appears here, since Jolt's
// program is compiled for other vector instructions than Graze.

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/records.hpp"

namespace graze::bench {

struct RingState {
  std::array<double, 3> position{};
  std::array<double, 4> quaternion{};  ///< w, x, y, z
  double speed = 0;
};

/// Rings above a static bowl, which stands at the origin. Nothing bounces, sleeps or is damped.
struct Pile {
  static constexpr double time_step = 1.0 / 120, gravity = 9.81, ring_mass = 1, friction = 0.5;

  StoredMesh ring, bowl;
  std::vector<RingState> rings;
};

class Engine {
 public:
  virtual ~Engine() = default;
  virtual void step() = 0;
  virtual RingState ring(std::size_t index) const = 0;
};

using EngineMaker = std::function<std::unique_ptr<Engine>(const Pile&)>;

/// The `main` of an engine's program: `PROGRAM FOLDER FILTER`. Runs the selected piles, and stores
/// a `StepRecord` of each.
int run_piles(int argc, char** argv, const std::string& engine, const EngineMaker& make);

}  // namespace graze::bench
