#pragma once

// Shapes may at most touch and yet have no free move nearby, as a peg has that is as wide as its
// hole. That no two triangles cross does not show it: none do in two cubes that overlap along an
// axis. So each mesh is shrunk a little, which parts the peg from its hole but not the cubes.

#include "query/depth/move_space.hpp"

namespace graze::detail::depth {

/// An overlap up to this deep counts as a touch.
inline double fit_tolerance(const MoveSpace& space) {
  return space.least_overshoot / 8 + 2 * space.clearance;
}

/// Whether the shapes at most touch after `move`.
bool at_most_touch(const MoveSpace& space, const Point& move);

}  // namespace graze::detail::depth
