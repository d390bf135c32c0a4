#pragma once

// A mechanism that touches nothing has few rows that may reach a bound, and those seldom change.
// So the rows that were within their bounds are solved as equalities, by a Cholesky factor of J J'
// in the order of the rows. For a chain or a tree that was built from its root, the factor is
// narrow. It is kept in blocks of three by three, as a joint has three rows or about six.

#include "base/symmetric.hpp"
#include "dynamics/solver/rows.hpp"

namespace graze::detail {

class ActiveSet {
 public:
  /// No contact's point may bear load. Returns whether it reached the precision. If not, the
  /// impulses are no worse a start than they were, and `x` is undefined.
  bool solve(const Island& island, double precision);

 private:
  /// A pin, or up to three other rows of one block that are solved for.
  struct Triple {
    PointRows* pin;
    std::array<Row*, 3> rows;  // Null for any that it lacks.
    // For each body, the Jacobians of the three. A pin's linear ones are its bodies' mass roots.
    std::array<Matrix, 2> linear, angular;
    Point diagonal;  // What the rows' weights have beyond those Jacobians.
    const Block* block;
    std::uint32_t first;     // The earliest that shares a body with it.
    std::size_t start;       // Its entries in the factor are here, less `first`.
    SymmetricFactor factor;  // Its own block.
    Point impulses;          // First the targets.
  };

  /// A row that stays at a bound.
  struct Held {
    Row* row;
    const Block* block;
  };

  std::span<Triple> triples() { return std::span(triples_).first(count_); }
  bool choose(const Island& island);
  Triple& add_triple(const Island& island, const Block& block);
  void add_pin(const Island& island, const Block& block);
  static void set_row(Triple& triple, std::size_t i, Row& row);
  static Matrix coupling(const Island& island, const Triple& u, const Triple& v);
  void discount(const Island& island);
  bool factor(const Island& island);
  void substitute_back();
  bool take_impulses();
  void apply(const Island& island);
  bool free_held_rows(const Island& island, double precision);

  std::vector<Triple> triples_;  // Only the first `count_` are in use.
  std::uint32_t count_ = 0;
  std::vector<Held> held_;
  std::vector<std::uint32_t> first_of_;  // By body.
  std::vector<Matrix> entries_;
  std::size_t entry_count_ = 0, products_ = 0;
  bool has_bounds_ = false;  // A row that is solved for has one.
  bool is_pushed_ = false;   // A held row has an impulse.
  bool has_contact_points_ = false;
};

}  // namespace graze::detail
