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
  /// Whether the engine has found its own state to be beyond use.
  virtual bool has_diverged() const { return false; }
  virtual BodyPose pose(std::size_t body) const = 0;
  virtual double speed(std::size_t body) const = 0;
};

/// Gives null for a pile that the engine does not run.
using EngineMaker = std::function<std::unique_ptr<Engine>(const Pile&)>;

/// A slower setting, for a pile on which the usual one diverges.
struct Fallback {
  std::string name;
  EngineMaker make;
};

/// The `main` of an engine's program, which takes the arguments of a `Turn`. It runs the pile if it
/// is selected, and stores a `StepRecord`.
int run_pile(int argc, char** argv, const std::string& contender, const std::string& version,
             const EngineMaker& make, const Fallback& fallback = {});

}  // namespace graze::bench
