#pragma once

// Balls and boxes in floats, for the lanes. Each has room for the rounding of its own numbers.

#include <cstdint>
#include <span>

#include "base/direction.hpp"
#include "robot/check/envelope.hpp"
#include "tree/tree.hpp"

namespace graze::detail::robot {

/// A share of a length, which covers a few dozen roundings and a rotation that is off by 1e-5.
inline constexpr double length_slack = 0x1p-13;
/// A share of the sum of a point's coordinates: 16 roundings.
inline constexpr double place_slack = 0x1p-20;
/// Stands for a side that has no end.
inline constexpr float endless = 1e30F;

struct alignas(32) BallPack {
  float x[lane_count], y[lane_count], z[lane_count], radius[lane_count];
};

/// Each lane holds the points `p` for which `normal . p` is within `half` of `middle`.
struct alignas(32) SlabPack {
  float normal[3][lane_count], middle[lane_count], half[lane_count];
};
using Slabs = std::array<SlabPack, 2>;

/// The points within `rounding` of those `p` for which `rotation * p + shift` lies between `low`
/// and `high`. A `Number` is a float, or one for each lane.
template <class Number>
struct BoxOf {
  Number rotation[3][3], shift[3], low[3], high[3], rounding;
};
using FloatBox = BoxOf<float>;
struct alignas(32) BoxLanes : BoxOf<float[lane_count]> {
  void set(int lane, const FloatBox& box);
};

/// How lengths become floats. It is a power of two, which brings the robot's reach near 1.
class FloatScale {
 public:
  explicit FloatScale(double reach = 1) : factor(unit_scale(reach)) {}

  /// What is too large becomes `endless`, and squares of it infinite, which proves nothing.
  float operator()(double length) const {
    return static_cast<float>(std::clamp(factor * length, -double{endless}, double{endless}));
  }
  float at_least(double length) const { return (*this)(length + length_slack * std::abs(length)); }
  float at_most(double length) const { return (*this)(length - length_slack * std::abs(length)); }

  /// Holds `bounds` if `side` is 1, and lies in them if it is -1. A side of theirs may be infinite.
  FloatBox box(const OrientedBounds& bounds, double side) const;
  /// The same for up to eight balls. The first fills the lanes that are left.
  BallPack balls(std::span<const BoundingBall> balls, double side) const;
  /// Holds a solid that has this greatest `height` along each unit vector, and lies in the ball.
  /// The slabs face the sides, edges and corners of a cube along the axes of `frame`.
  Slabs slabs(FunctionRef<double(const Point&)> height, const BoundingBall& ball,
              const Placement& frame) const;

  double factor;
};

}  // namespace graze::detail::robot
