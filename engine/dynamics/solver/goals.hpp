#pragma once

// How closely an island must be solved. An error is a speed over the allowed overlap.

#include "dynamics/solver/lane_sweeps.hpp"

namespace graze::detail {

/// What a problem is for.
struct SolverTerms {
  double step;     // The durations of the step,
  double substep;  // and of the substep.
  bool is_easing = false, is_bounce = false;
  bool may_leap = false;  // The bodies of an island that tumbles are then told to.
};

/// What an island's rows ask for, before any impulse.
struct Demand {
  Demand(const Island& island, double step);

  /// What would stop the whole island.
  double momentum() const { return std::max(mass * speed, spring_impulse); }
  /// About the greatest that any row will need. A wedge multiplies the momentum, but rows that may
  /// contradict each other would feed on their own impulses.
  double greatest_impulse() const;
  /// Sweeps pass a heavy body's weight through light ones as slowly as their masses differ.
  bool is_top_heavy() const;
  bool suits_lanes() const;

  std::size_t count;  // Of bodies.
  double mass = 0, heaviest = 0, lightest = infinity;
  double last_impulse = 0;    // The greatest of the last substep,
  double spring_impulse = 0;  // and the same for springs.
  double speed = 0;           // The greatest that any row alone would correct,
  double error = 0;           // and the same in tolerances.
  double motion = 0;          // The greatest speed of one body past another, in tolerances.
  double tolerance;           // That of some block.
  std::size_t links = 0;      // Blocks between two free bodies.
  std::size_t moving_blocks = 0;
  bool has_equalities = false;
  bool has_loaded_point = false;  // Of a contact with friction.
  bool is_driven = false;         // By a kinematic body.
  bool has_plain_rows = true;     // Each is alone.
};

/// The errors that may be left, from the least to the greatest.
struct Goals {
  Goals(const Demand& demand, const SolverTerms& terms, bool is_standing);

  double precise;            // For this island, if that is affordable.
  double rough;              // For a heap in motion.
  double struck;             // After a blow, where it is not 0.
  double harmless;           // For any island.
  bool stands;               // It is tall, and mostly at rest.
  bool may_rest;             // What sweeps leave would then let a heap creep, and never sleep.
  double softness;           // Of a rigid row, over its tolerance.
  double kinematic_impulse;  // The most at a point.
  LaneSweeps::Units units;
};

}  // namespace graze::detail
