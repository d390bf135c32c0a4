#pragma once

// Conservative advancement of two convex pieces: measure them, step to the first time at which the
// plane between them could be crossed, and repeat.

#include <cstddef>
#include <optional>

#include "convex/convex.hpp"
#include "geometry/trajectory.hpp"

namespace graze::detail {

/// A bounded convex shape on its path, or a half-space.
struct MovingPiece {
  MovingPiece(const Convex& convex, const Trajectory& trajectory);
  MovingPiece(const PlacedHalfSpace& at_start, const Trajectory& trajectory);

  bool may_be_round() const;
  /// Of the axes about which a shape is round, the one nearest its spin. `now` is its placed
  /// extent.
  std::optional<Point> axis_of_symmetry(const Extent& now) const;
  /// For a round shape that spins nearly about its own axis: how far the spin takes it from any
  /// place that it had. Otherwise infinite.
  double wobble() const;

  Convex core;  // For a half-space, a point of its boundary.
  double rounding = 0;
  Extent extent;  // Holds the core, in its own frame.
  Trajectory path;
  std::optional<Point> outward;  // A half-space's unit normal, in its own frame.
};

struct ImpactTolerance {
  double clearance;
  double
      noise;  // Steps aim this far short of the clearance, so that rounding never makes one late.
  double gap;
  bool is_rough = false;  // Any time within the gap will do.
};

/// The last that was measured of two pieces.
struct Approach {
  bool hits;
  double time;
  ConvexSeparation separation;
  std::size_t steps;
};

/// Only `a` may be a half-space. Unless they hit, the pieces are clear throughout the span.
Approach advance(const MovingPiece& a, const MovingPiece& b, const TimeSpan& span,
                 const ImpactTolerance& tolerance);

}  // namespace graze::detail
