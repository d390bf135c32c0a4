#pragma once

#include "query/depth/move_space.hpp"

namespace graze::detail::depth {

/// From a free move, slides along the obstacles to one that no small change shortens.
Opening descend(MoveSpace& space, const Vector& start);

}  // namespace graze::detail::depth
