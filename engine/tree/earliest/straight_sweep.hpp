#pragma once

// Two bodies over a span of time, with each point's path taken as straight and a bound on what that
// leaves out. Doubles go in, and floats in a tree's normalised frame come out.

#include <array>
#include <optional>

#include "tree/earliest/earliest_search.hpp"

namespace graze::detail {

/// A box of a tree, in the model's own frame.
Extent extent_of(const FloatBox& box, const ModelFrame& frame);

/// A box that slides without turning, and holds the true one throughout the span.
struct SlidingBox {
  FloatBox start;
  Float3 travel;
  float clearance;
  float slack;       // For rounding, and
  float size_slack;  // the same for each unit of the other box's half sizes.
};

/// Where a packet's corners are at one end of the span, from the centre of the other leaf's box.
struct CornerMap {
  std::array<Float3, 3> rows;
  Float3 offset;
};

struct SlidingLeaf {
  std::array<CornerMap, 2> ends;
  float slack;  // With the clearance.
};

/// A point x of a tree is at least `height - direction . x` clear of a wall, at each end of the
/// span, and no less than in proportion between them.
struct WallHeights {
  std::array<Float3, 2> direction;
  std::array<float, 2> height;
};

/// One body stands still, and the other moves. A result is empty if floats cannot hold it.
class StraightSweep {
 public:
  /// Both bodies at the middle of the span.
  struct Middle {
    Middle(const Trajectory& a, const Trajectory& b, const TimeSpan& span);

    double time, half_duration;
    std::array<const Trajectory*, 2> paths;
    std::array<Turn, 2> turns;
    std::array<Placement, 2> placements;
  };

  /// `moving` holds the points in question, in their own frame.
  StraightSweep(const Middle& middle, unsigned moving_side, const Extent& moving, double clearance);

  /// How much larger a `SlidingBox` is for the turning, in the world's unit.
  double growth() const;
  /// How far the points can stray from straight paths, along a wall's normal.
  double stray(const Wall& wall) const;

  std::optional<SlidingBox> box(const ModelFrame& still) const;
  std::optional<SlidingLeaf> leaf(const ModelFrame& moving, const ModelFrame& still,
                                  const FloatBox& still_box) const;
  /// The wall belongs to the still body.
  std::optional<WallHeights> heights(const Wall& wall, const ModelFrame& moving) const;

 private:
  const Placement& moving_placement() const { return middle_.placements[side_]; }
  const Placement& still_placement() const { return middle_.placements[1 - side_]; }
  double stray_for(double acceleration) const;
  /// The sum of both poses' skews. Their transposes stand in for their inverses.
  double skew() const { return middle_.placements[0].skew + middle_.placements[1].skew; }

  const Middle& middle_;
  unsigned side_;
  double clearance_;
  Extent extent_;  // In the world.
  RelativeMotion motion_;
  AccelerationBound acceleration_;
  Point growth_;
};

/// A triangle of a leaf, by its plane and its edges.
Enclosure enclose_triangle(const Leaf& leaf, int lane, const MovingTree& owner);

}  // namespace graze::detail
