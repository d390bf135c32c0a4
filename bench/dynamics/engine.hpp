#pragma once

// What a physics engine does for the measure `step`. No Eigen type appears here, since Jolt's
// program is compiled for other vector instructions than Graze.

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "harness/records.hpp"

namespace graze::bench {

/// Bodies are named by their indices in the `Pile`.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void step() = 0;
  virtual BodyPose pose(std::size_t body) const = 0;
  virtual double speed(std::size_t body) const = 0;
};

using EngineMaker = std::function<std::unique_ptr<Engine>(const Pile&)>;

/// The `main` of an engine's program, which takes the arguments of a `Turn`. It runs the pile if it
/// is selected, and stores a `StepRecord`.
int run_pile(int argc, char** argv, const std::string& contender, const std::string& version,
             const EngineMaker& make);

}  // namespace graze::bench
