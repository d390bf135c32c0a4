#pragma once

// The stages of the search for the shortest move that parts two shapes.

#include <cstdint>
#include <optional>

#include "query/depth/move_space.hpp"

namespace graze::detail::depth {

// Starts that take no search.

/// A move that puts a plane between the shapes. For two shapes that are not compounds it is the
/// shortest such move. Only half-spaces can leave none.
std::optional<Opening> opening_beyond_hulls(const MoveSpace& space);

/// For shapes that only touch, a step off the plane that all their touching pieces share, if there
/// is one. Many directions may part them, and this is the one that users expect.
std::optional<Opening> opening_off_flush_faces(MoveSpace& space);

/// For a member that lies wholly within a solid mesh, and so has no obstacle to be led out by: a
/// free move near the one that takes it to the nearest point of the surface.
std::optional<Point> start_at_nearest_surface(const MoveSpace& space, double limit);

/// Points within the unit ball, most of them near its surface, that are evenly spread wherever the
/// sequence is cut off. They turn with the shapes.
class StartSequence {
 public:
  explicit StartSequence(const MoveSpace& space);

  Point next();

 private:
  convex::Axes axes_;
  Point heading_{1, 0, 0};
  double height_ = 0.5, radius_ = 0.5;
  std::uint32_t count_ = 0;
};

// Starts that work outwards from the overlap, as a pressure between the surfaces would.

/// The direction in which the shared volume shrinks fastest, from the obstacles that hold `move`.
/// It points the other way for surfaces that face inwards, and is empty if they show none.
std::optional<Point> push_direction(std::span<const Obstacle> obstacles, const Point& move);

struct Push {
  /// Whose faces are pressed on. The planes of a hole bound all its room, and those of a peg do
  /// not.
  bool is_on_a;
  double sign;  // -1 for surfaces that face inwards.
};

/// Adds the faces that the push bears on as walls, until no obstacle holds their
/// shortest move. This finds room that is too tight to hit by chance, such as a peg has in its
/// hole. It also ends at a move after which the shapes only touch.
std::optional<Opening> push_out(MoveSpace& space, const Push& push, double limit);

/// From a free move, slides along the obstacles to one that no small change shortens.
Opening descend(MoveSpace& space, const Point& start);

/// A move as the user gets it.
struct Escape {
  Point normal;
  double depth;
  Point parted;  // A move within rounding of it, at which the shapes are free if any is.
};

/// The escape at an opening, confirmed to stay free over the whole overshoot. In a wedge that takes
/// it a little way from the walls that it would run into. It is empty where there is no such room.
std::optional<Escape> escape_through(MoveSpace& space, Opening opening);

/// The shortest escape that a search with this many starts finds. Only half-spaces or a finite
/// `longest` can leave none.
std::optional<Escape> find_escape(MoveSpace& space, std::uint32_t starts, double longest);

}  // namespace graze::detail::depth
