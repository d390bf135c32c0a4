#pragma once

// Two flush bodies are one floor. What slides over the first meets the edge of the second, and by
// rounding alone may meet its side. So a contact that lies in a plane which already carries the
// body takes the normal that the other body has just above that plane: up for a tile, and still
// sideways for a wall.

#include "dynamics/contact/body_pair.hpp"

namespace graze::detail {

/// `carrier` is another pair of the body in `slot`. Both have followed the bodies to `now`.
void smooth_seam(BodyPair& pair, const BodyPair& carrier, std::uint32_t slot,
                 std::span<const SolverBody> bodies);

}  // namespace graze::detail
