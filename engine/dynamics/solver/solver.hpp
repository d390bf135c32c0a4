#pragma once

#include "dynamics/solver/islands.hpp"

namespace graze::detail {

struct Substep {
  double duration;
  double usual_duration;  // Where bodies neither race nor rest.
  Point gravity;
  double struck_speed;  // What a blow may add to the speed of any body.
};

/// Moves one island through a substep. It writes only to that island's bodies and pairs.
void advance_island(const Islands& islands, std::size_t island, const Bodies& bodies,
                    const Substep& substep);

}  // namespace graze::detail
