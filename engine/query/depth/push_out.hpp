#pragma once

// Starts that work outwards from the overlap, as a pressure between the surfaces would.

#include <optional>

#include "query/depth/move_space.hpp"

namespace graze::detail::depth {

/// The direction in which the shared volume shrinks fastest, from the obstacles that hold `move`.
/// It points the other way for surfaces that face inwards, and is empty if they show none.
std::optional<Vector> pressure(std::span<const Obstacle> obstacles, const Vector& move);

/// Adds the faces that the pressure, times `sign`, bears on as walls, until no obstacle holds their
/// shortest move. This finds room that is too tight to hit by chance, such as a peg has in its
/// hole. Where the walls leave no room at all, it ends at a move that may be an exact fit.
std::optional<Opening> push_out(MoveSpace& space, double sign, double limit);

}  // namespace graze::detail::depth
