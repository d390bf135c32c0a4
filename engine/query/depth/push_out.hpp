#pragma once

// Starts that work outwards from the overlap, as a pressure between the surfaces would.

#include <optional>

#include "query/depth/move_space.hpp"

namespace graze::detail::depth {

/// The direction in which the shared volume shrinks fastest, from the obstacles that hold `move`.
/// It points the other way for surfaces that face inwards, and is empty if they show none.
std::optional<Vector> pressure(std::span<const Obstacle> obstacles, const Vector& move);

struct Push {
  /// Whose faces are pressed on. The planes of a hole bound all its room, and those of a peg do
  /// not.
  bool is_on_a;
  double sign;  // -1 for surfaces that face inwards.
};

/// Adds the faces that the pressure bears on as walls, until no obstacle holds their
/// shortest move. This finds room that is too tight to hit by chance, such as a peg has in its
/// hole. It also ends at a move after which the shapes only touch.
std::optional<Opening> push_out(MoveSpace& space, const Push& push, double limit);

}  // namespace graze::detail::depth
