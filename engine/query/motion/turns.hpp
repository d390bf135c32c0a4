#pragma once

// Where one body spins and the other does not, each turn repeats the last but for a small shift. So
// one turn that stays clear by some margin clears all the turns that take to drift that far.

#include "base/function_ref.hpp"
#include "query/motion/mesh_hit.hpp"

namespace graze::detail {

/// What `search` would give for the whole request, in a time that does not grow with the number of
/// turns unless the bodies slide closely past each other. `closing_speed` bounds how fast their
/// pivots' motion can lower their distance.
FirstHit first_over_turns(const Trajectory& a, const Trajectory& b, double closing_speed,
                          const MeshHitRequest& request,
                          FunctionRef<FirstHit(const MeshHitRequest&)> search);

}  // namespace graze::detail
