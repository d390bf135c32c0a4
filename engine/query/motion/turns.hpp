#pragma once

// Two spinning bodies often come back to where they were, but for a small shift. So one period that
// stays clear by some margin clears all the periods that take to drift that far.

#include "base/function_ref.hpp"
#include "query/motion/mesh_hit.hpp"

namespace graze::detail {

/// After any whole number of periods, which take a time t, the distance between two bodies has
/// fallen by at most `play + drift * t`.
struct Recurrence {
  double period = infinity;
  double drift = 0;
  double play = 0;
};

/// There is one if only one piece spins, if their rates are in a simple ratio, or if one is round
/// and spins nearly about its own axis. `closing_speed` bounds how fast their pivots' motion can
/// lower their distance.
Recurrence recurrence_of(const MovingPiece& a, const MovingPiece& b, double closing_speed);

/// What `search` would give for the whole request, in a time that does not grow with the number of
/// periods unless the bodies slide closely past each other.
FirstHit first_over_turns(const Recurrence& recurrence, const MeshHitRequest& request,
                          FunctionRef<FirstHit(const MeshHitRequest&)> search);

}  // namespace graze::detail
