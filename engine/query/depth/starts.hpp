#pragma once

// Starts that take no search.

#include <cstdint>
#include <optional>

#include "query/depth/move_space.hpp"

namespace graze::detail::depth {

/// A move that puts a plane between the shapes. For two shapes that are not compounds it is the
/// shortest such move. Only half-spaces can leave none.
std::optional<Opening> opening_beyond_hulls(const MoveSpace& space);

/// For shapes that only touch, a step off the plane that all their touching pieces share, if there
/// is one. Many directions may part them, and this is the one that users expect.
std::optional<Opening> opening_off_flush_faces(MoveSpace& space);

/// Points within the unit ball, most of them near its surface, that are evenly spread wherever the
/// sequence is cut off. They turn with the shapes.
class StartSequence {
 public:
  explicit StartSequence(const MoveSpace& space);

  Vector next();

 private:
  convex::Axes axes_;
  Vector heading_{1, 0, 0};
  double height_ = 0.5, radius_ = 0.5;
  std::uint32_t count_ = 0;
};

}  // namespace graze::detail::depth
