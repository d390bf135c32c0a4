#pragma once

#include "base/matrix.hpp"
#include "dynamics/solver/rows.hpp"

namespace graze::detail {

/// Up to three rows whose impulses are bounded together. Unused coordinates are 0.
struct RowSet {
  enum class Bound { interval, ball, cone };

  /// The nearest allowed impulse, and its derivative: the sum of `stiffness[i] * axes[i] axes[i]'`.
  struct Projection {
    Point impulse{}, stiffness{};
    Matrix axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    /// If it slides: the direction of its friction. Only the last axis then changes its size.
    Point away{};
  };

  /// For an interval.
  double clamped(double impulse) const { return std::min(std::max(impulse, low), high); }
  bool is_within(double impulse) const { return impulse > low && impulse < high; }

  /// For a ball or a cone, like all below: at this share of the search direction.
  Projection project(double way) const;
  /// The same at the start, with the derivative that the next step is to use.
  Projection linearise() const;
  /// Notes the friction that the whole of the direction would give, if all were linear.
  void foresee();
  /// The part of an impulse that is friction, over the most that it may be.
  Point friction_share(const Point& impulse) const;

  const Block* block;
  std::span<Row> rows;
  Bound bound;
  double stiffness = 0;      // 1 / (softness + slack).
  double low = 0, high = 0;  // For a cone, `high` is the coefficient of friction.
  Point trial{};             // The impulse before it is projected.
  Point rate{};              // Along the search direction.
  Point foreseen{};          // A `friction_share`.
};

}  // namespace graze::detail
