#pragma once

// A mechanism that touches nothing has few rows that may reach a bound, and those seldom change.
// So the rows that were within their bounds are solved as equalities, by a Cholesky factor of J J'
// in the order of the rows. For a chain or a tree that was built from its root, the factor is
// narrow.

#include "dynamics/solver/rows.hpp"

namespace graze::detail {

class ActiveSet {
 public:
  /// Returns whether it reached the precision. If not, the island is no worse a start than it was.
  bool solve(const Island& island, double precision);

 private:
  /// A row that is solved for.
  struct Unknown {
    Row* row;
    const Block* block;
    std::uint32_t first;  // The earliest that shares a body with it.
    std::size_t start;    // Its entries in the factor are here, less `first`.
    double per_pivot = 0, change = 0;
  };

  bool choose(const Island& island);
  bool factor(const Island& island);
  void substitute_back();

  std::vector<Unknown> unknowns_;
  std::vector<std::uint32_t> first_of_;  // By body.
  std::vector<double> entries_;
  bool has_bounds_ = false;
};

}  // namespace graze::detail
