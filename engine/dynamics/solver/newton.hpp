#pragma once

// The method of multipliers, with Newton's method inside. Each round fixes the earlier impulses p0
// and slips s, and minimises the convex cost whose gradient is x - J' p(x), where
//
//   p(x) = project((target - J x - friction * s + slack * p0) / (softness + slack))
//
// as in Castro, Permenter and Han, "An Unconstrained Convex Formulation of Compliant Contact"
// (2022). The slip is de Saxce's term, without which what slides would lift. The slack shrinks from
// round to round, so no ratio of masses slows it for long.

#include "dynamics/solver/block_cholesky.hpp"
#include "dynamics/solver/row_set.hpp"

namespace graze::detail {

class Newton {
 public:
  /// Goes on from the island's present impulses, until its `residual` is within the precision. If
  /// it never is, the best round stands. Returns the error that is left.
  double solve(const Island& island, double precision);

 private:
  /// Without `are_all_cones`, friction lags behind its load where a block `has_joint`.
  double run(double precision, bool are_all_cones);
  void lay_out(bool are_all_cones);
  void keep_as_best();
  void begin_round(double firmness);
  /// Sets the impulses and the gradient, and returns the greatest speed by which they disagree.
  double measure();
  double greatest_speed(std::span<const Six> scaled) const;
  std::span<const RowSet> bounded_sets() const { return std::span(sets_).subspan(equality_count_); }
  void add_squares(std::span<const RowSet> sets);
  void factor();
  double search_line() const;
  /// Returns the greatest speed that it changed.
  double descend();

  const Island* island_ = nullptr;
  std::vector<RowSet> sets_;  // The equalities come first.
  std::size_t equality_count_ = 0;
  bool is_first_factor_ = true;
  std::vector<BlockCholesky::Term> terms_;  // Of one block,
  std::vector<Jacobian> slanted_;           // and the Jacobians of those that are no row's.
  BlockCholesky hessian_;
  std::vector<BlockCholesky::Edge> edges_;
  std::vector<std::uint32_t> node_of_;  // By body.
  std::vector<Six> descent_;            // By body: minus the gradient, and then the direction.
  std::vector<Six> by_node_, best_x_;
  std::vector<double> best_impulses_;
};

}  // namespace graze::detail
