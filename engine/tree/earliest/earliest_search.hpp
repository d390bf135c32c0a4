#pragma once

// Searches a moving tree for the triangles that first come near another tree or a convex shape.
// Floats only narrow down the time; a sink follows each triangle that they cannot rule out. The
// walks take the same steps on every instruction set, and allocate nothing.

#include <array>
#include <cstdint>
#include <optional>

#include "geometry/trajectory.hpp"
#include "tree/nearest/nearest_search.hpp"

namespace graze::detail {

struct MovingTree {
  const Tree& tree;
  const Trajectory& path;
};

/// A plane that moves with a shape, which lies behind it. At time 0 it is
/// `normal . (x - pivot) = offset`, with a unit normal.
struct Wall {
  Point normal;
  double offset;
};

/// What a search knows of a convex shape.
struct Enclosure {
  void add(const Wall& wall) { walls[wall_count++] = wall; }

  const Trajectory& path;
  std::optional<Extent> box;  // In the shape's frame. A half-space has none.
  double rounding = 0;        // The shape reaches this far beyond the box.
  std::array<Wall, 6> walls{};
  int wall_count = 0;
};

struct EarliestState {
  double clearance;  // Rounding included.
  double limit;      // Whatever comes later is of no interest. Negative to stop.
  /// A curved shape fills its box poorly, so the sink leaves walls where it last measured.
  std::array<std::optional<Wall>, 2> recent_walls{};
};

class EarliestSink {
 public:
  /// Follows a pair of triangles through a span of time, and updates the state. For a convex shape
  /// `a` is `no_index`.
  virtual void take(std::uint32_t a, std::uint32_t b, const TimeSpan& span) = 0;

  /// Any time until which the sink knows that what two boxes hold is clear, or 0. For a convex
  /// shape `a` is 0.
  virtual double clear_until(BoxIndex a, BoxIndex b) = 0;

 protected:
  ~EarliestSink() = default;
};

void search_earliest(const MovingTree& a, const MovingTree& b, const TimeSpan& span,
                     const EarliestState& state, EarliestSink& sink);
void search_earliest(const Enclosure& a, const MovingTree& b, const TimeSpan& span,
                     const EarliestState& state, EarliestSink& sink);

}  // namespace graze::detail
