#pragma once

// The convex problem of half a substep, in the form that all of its methods work on.
//
// The unknown x is each body's change of velocity, scaled by the root of its mass or inertia, so
// the mass matrix is the identity and x = J' p for the impulses p. Each row asks for
// J x + softness * p = target, as far as the bounds on its impulse allow.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/point.hpp"

namespace graze::detail {

/// The linear and the angular part, for one body.
using Six = std::array<double, 6>;
using Jacobian = std::array<Six, 2>;

inline double dot(const Six& u, const Six& v) {
  return ((u[0] * v[0] + u[2] * v[2]) + u[4] * v[4]) + ((u[1] * v[1] + u[3] * v[3]) + u[5] * v[5]);
}

inline void add_times(Six& sum, double factor, const Six& v) {
  for (std::size_t i = 0; i < 6; ++i) sum[i] += factor * v[i];
}

struct Row {
  /// The Jacobian is left to be set.
  Row(double row_target, double row_impulse) : target(row_target), impulse(row_impulse) {}

  bool is_equality() const { return size == 1 && load == 0 && low == -infinity; }

  Jacobian jacobian;
  double target;
  double impulse = 0;
  double softness = 0;
  /// With a `load`, or a `size` above 1, the impulse lies within a ball of radius `high`.
  double low = -infinity, high = infinity;
  double weight = 0;  // The speed that a unit impulse gives: the greatest of the rows in a ball.
  double step = 0;    // 1 / (weight + softness).
  /// This row and those after it that share one ball. Only the first of them has bounds.
  std::uint16_t size = 1;
  /// Unless it is 0, `high` is multiplied by the impulse this many rows back. That is Coulomb's
  /// law.
  std::uint16_t load = 0;
  bool is_lock = false;  // An equality that is no spring.
};

inline double radius_of(const Row* row) {
  return row->load == 0 ? row->high : row->high * (row - row->load)->impulse;
}

/// Two more bodies in a row, for a joint that follows another.
struct Coupling {
  std::array<std::uint32_t, 2> bodies;
  Jacobian jacobian;
};

/// The rows between two bodies. One with a coupling has a single row.
struct Block {
  static constexpr std::uint32_t uncoupled = ~std::uint32_t{0};

  std::array<std::uint32_t, 2> bodies;
  std::uint32_t first, end;
  double tolerance;  // The allowed overlap. Errors are counted in this unit.
  double speed;      // Of one body past the other. Errors far below it do not show.
  bool is_kinematic = false;
  /// A joint could hold a body down against any load, and a cone would call one up to gain
  /// friction. Friction then follows the load from round to round instead, if that converges.
  bool has_joint = false;
  std::uint32_t coupling = uncoupled;

  // Summed up while the rows are still in the cache. See `Demand`.
  bool has_equalities = false, has_plain_rows = true;
  double asked_speed = 0, last_impulse = 0, spring_impulse = 0;
};

/// Bodies that act on each other through rows, and those rows.
struct Island {
  std::span<Row> rows_of(const Block& block) const {
    return rows.subspan(block.first, block.end - block.first);
  }

  /// Calls `visit(body, part of the Jacobian)` for each body of a row.
  template <class Visit>
  void for_each_side(const Block& block, const Row& row, const Visit& visit) const {
    for (std::size_t side = 0; side < 2; ++side) visit(block.bodies[side], row.jacobian[side]);
    if (block.coupling == Block::uncoupled) return;
    const Coupling& more = couplings[block.coupling];
    for (std::size_t side = 0; side < 2; ++side) visit(more.bodies[side], more.jacobian[side]);
  }

  double rate(const Block& block, const Row& row, std::span<const Six> of) const {
    double sum = 0;
    for_each_side(block, row, [&](std::uint32_t body, const Six& j) { sum += dot(j, of[body]); });
    return sum;
  }

  void push(const Block& block, const Row& row, double impulse, std::span<Six> onto) const {
    for_each_side(block, row,
                  [&](std::uint32_t body, const Six& j) { add_times(onto[body], impulse, j); });
  }

  std::span<const std::uint32_t> bodies;  // Those that are free. The others have no Jacobian.
  std::span<const Block> blocks;
  // These are indexed over the whole problem.
  std::span<Row> rows;
  std::span<const Coupling> couplings;
  std::span<Six> x;
  std::span<const double> mass_roots;  // 1 / sqrt(mass), or 0.
};

}  // namespace graze::detail
