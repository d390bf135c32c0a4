#pragma once

#include <optional>

#include "query/depth/move_space.hpp"

namespace graze::detail::depth {

/// A move as the user gets it.
struct Escape {
  Vector normal;
  double depth;
  Vector parted;  // A move within rounding of it, at which the shapes are free if any is.
};

/// The escape at an opening, confirmed to stay free over the whole overshoot. In a wedge that takes
/// it a little way from the walls that it would run into. It is empty where there is no such room.
std::optional<Escape> escape_through(MoveSpace& space, Opening opening);

}  // namespace graze::detail::depth
