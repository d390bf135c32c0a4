#pragma once

// Chooses the method for an island.

#include "dynamics/solver/active_set.hpp"
#include "dynamics/solver/goals.hpp"
#include "dynamics/solver/newton.hpp"
#include "dynamics/solver/sweep.hpp"

namespace graze::detail {

struct Outcome {
  double error = 0;  // The greatest speed, in tolerances, that Newton's method failed to correct.
  /// Some impulse is far beyond any that the motion explains, so the rows most likely contradict
  /// each other.
  bool is_strained = false;
  bool tumbles = false;  // It is a dense heap in motion, and so was solved only roughly.
};

class IslandSolver {
 public:
  /// Sets the impulses and `x`, which must be 0.
  Outcome solve(const Island& island, const SolverTerms& terms);

 private:
  bool is_tall(const Island& island);
  /// For an island that is cheap to factor,
  double solve_sparse(const Island& island, const Demand& demand, const Goals& goals);
  /// and one that is not.
  double solve_heap(const Island& island, const Demand& demand, const Goals& goals);
  void relieve(const Island& island, double precision);

  std::vector<double> saved_impulses_;
  std::vector<Six> saved_x_;
  std::vector<std::uint8_t> levels_;
  ActiveSet active_set_;
  ConjugateSweeps conjugate_;
  LaneSweeps lanes_;
  Newton newton_;
};

}  // namespace graze::detail
