#pragma once

// The sparse Cholesky factor of the identity plus a sum of outer products, in blocks of 6 by 6.
// Bodies are eliminated by least degree, so a chain or a tree takes time in proportion to its size.

#include <utility>

#include "dynamics/solver/rows.hpp"

namespace graze::detail {

class BlockCholesky {
 public:
  using Edge = std::pair<std::uint32_t, std::uint32_t>;
  /// The parts of one row's Jacobian, and its weight.
  struct Term {
    std::array<const Six*, 4> sides;
    double weight;
  };

  /// Lays out the blocks for nodes below `count` that are joined by the edges.
  void analyse(std::size_t count, const std::vector<Edge>& edges);
  void set_identity();
  /// Adds the sum of `weight * u v'` at the rows of node `i` and the columns of node `j`, where `u`
  /// and `v` are those sides of each term. For two different nodes it adds the transpose as well.
  void add(std::span<const Term> terms, std::uint32_t i, std::size_t side_i, std::uint32_t j,
           std::size_t side_j);
  /// Notes the sum so far,
  void keep();
  /// and goes back to it.
  void restore();
  void factor();
  /// Replaces the right-hand side, which is by node, with the solution.
  void solve(std::span<Six> values) const;

 private:
  using Square = std::array<Six, 6>;  // Columns.

  void eliminate_by_degree(std::size_t count);

  std::vector<Edge> edges_;
  std::vector<std::uint32_t> node_at_, place_of_;
  // Column k has its blocks below the diagonal from `first_[k]` on, in the order of their places.
  std::vector<std::uint32_t> first_, places_;
  std::vector<Square> diagonal_, below_, kept_diagonal_, kept_below_;
};

}  // namespace graze::detail
