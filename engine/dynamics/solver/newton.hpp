#pragma once

// The method of multipliers, with Newton's method inside. Each round fixes the earlier impulses p0
// and slips s, and minimises the convex cost whose gradient is x - J' p(x), where
//
//   p(x) = project((target - J x - friction * s + slack * p0) / (softness + slack))
//
// as in Castro, Permenter and Han, "An Unconstrained Convex Formulation of Compliant Contact"
// (2022). The slip is de Saxce's term, without which what slides would lift. The slack shrinks from
// round to round, so no ratio of masses slows it for long.

#include "base/matrix.hpp"
#include "dynamics/solver/block_cholesky.hpp"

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

  /// At this share of the search direction.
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

class Newton {
 public:
  /// Goes on from the island's present impulses, until its `residual` is within the precision. If
  /// it never is, the best round stands.
  void solve(const Island& island, double precision);

 private:
  void lay_out();
  void keep_as_best();
  void begin_round(double firmness);
  /// Sets the impulses and the gradient, and returns the greatest speed by which they disagree.
  double measure();
  double greatest_speed(std::span<const Six> scaled) const;
  void factor();
  double search_line() const;
  /// Returns the greatest speed that it changed.
  double descend();

  const Island* island_ = nullptr;
  std::vector<RowSet> sets_;
  bool is_linear_ = false;  // No row has bounds.
  BlockCholesky hessian_;
  std::vector<BlockCholesky::Edge> edges_;
  std::vector<std::uint32_t> node_of_;  // By body.
  std::vector<Six> descent_;            // By body: minus the gradient, and then the direction.
  std::vector<Six> by_node_, best_x_;
  std::vector<double> best_impulses_;
};

}  // namespace graze::detail
