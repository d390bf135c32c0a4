#pragma once

// Projected Gauss-Seidel: each row in turn takes the impulse that is right for it alone.

#include "dynamics/solver/rows.hpp"

namespace graze::detail {

/// One pass over the rows. Returns the greatest speed that it corrected, in tolerances.
double sweep(const Island& island);

/// Sweeps that each go on in the direction of the last, as conjugate gradients do (Silcowitz, Niebe
/// and Erleben, 2010). A load then crosses n levels of bodies in about n sweeps, and not n^2.
class ConjugateSweeps {
 public:
  /// Stops at the precision, or after `most`. Returns what the last sweep did.
  double run(const Island& island, double precision, std::size_t most);

 private:
  struct Track {
    double last, direction;
  };

  template <class Visit>
  void for_each_track(const Island& island, const Visit& visit);

  std::vector<Track> tracks_;  // For each impulse, and then each coordinate of x.
};

/// The measure of a sweep, but nothing is changed.
double residual(const Island& island);

}  // namespace graze::detail
