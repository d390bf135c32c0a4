#pragma once

// Rigid motion at constant rates, and how far it strays from a straight line.
// docs/methods/queries.md derives the bound.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/direction.hpp"
#include "base/placement.hpp"

namespace graze::detail {

/// The first time at which `gap + rate * t - acceleration * t^2 / 2` is zero. `gap` is positive.
inline double closing_time(double gap, double rate, double acceleration) {
  const double root = std::sqrt(rate * rate + 2 * acceleration * gap);
  if (rate < 0) return 2 * gap / (root - rate);
  return acceleration > 0 ? (root + rate) / acceleration : std::numeric_limits<double>::infinity();
}

struct TimeSpan {
  /// Drops what comes before `time`, and tells whether anything is left.
  bool skip_to(double time) {
    from = std::max(from, time);
    return from <= to;
  }

  double from, to;
};

/// A rotation less the identity, so that a small one keeps its digits.
class Turn {
 public:
  /// By `time` times the length of `spin`, about it.
  Turn(const Point& spin, double time);

  /// How far the tip of `v` moves.
  Point shift(const Point& v) const {
    return {dot(rows_[0], v), dot(rows_[1], v), dot(rows_[2], v)};
  }
  Point operator()(const Point& v) const { return v + shift(v); }
  const Point& row(int i) const { return rows_[i]; }

 private:
  std::array<Point, 3> rows_{};
};

/// All in the world frame. The body turns about a pivot that moves along a line.
struct Trajectory {
  Placement at(double time) const { return at(time, Turn(spin, time)); }
  Placement at(double time, const Turn& turn) const;
  Point pivot_at(double time) const { return pivot + time * velocity; }
  bool turns() const { return spin != Point{}; }

  Placement start;
  Point pivot;  // At time 0.
  Point velocity, spin;
};

/// The points `center + x * axes[0] + y * axes[1] + z * axes[2]`, with |x| <= half[0] and so on.
struct Extent {
  Extent placed(const Placement& placement) const;
  double size() const { return half[0] + half[1] + half[2]; }

  Point center;
  Point half;
  std::array<Point, 3> axes = identity_placement.rotation;
};

/// How fast some points of one body can accelerate, as seen from another.
struct AccelerationBound {
  /// Along a unit vector that turns with the observer.
  double along(const Point& direction) const {
    return length(cross(direction, observer_spin)) * swing +
           std::min(length(cross(direction, spin)) + wander, spin_rate) * turning_speed + wobble;
  }
  double overall() const {
    return length(observer_spin) * swing + spin_rate * turning_speed + wobble;
  }

  Point observer_spin, spin;
  double spin_rate;
  double swing;          // From the observer's own turning.
  double turning_speed;  // Of the points about their pivot.
  double wander;         // How far `spin` changes, as the observer sees it.
  double wobble;         // From two spins that are not parallel.
};

/// A body at one time, as an observer sees it, but along the world's axes. Whatever motion the two
/// share cancels.
class RelativeMotion {
 public:
  RelativeMotion(const Trajectory& observer, const Trajectory& body, double time);

  const Point& spin() const { return spin_; }
  Point velocity_of(const Point& point) const { return velocity_ + cross(spin_, point - pivot_); }

  /// The direction along which the body now lies as it will along `direction` after `delay`, to
  /// first order.
  Point ahead(const Point& direction, double delay) const {
    return direction + delay * cross(direction, spin_);
  }

  /// For the points now in `extent`, up to `duration` before and after.
  AccelerationBound acceleration(const Extent& extent, double duration) const;

 private:
  Point observer_spin_, spin_;
  Point pivot_, velocity_;
  Point pivots_parting_;
};

}  // namespace graze::detail
