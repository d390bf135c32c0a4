#pragma once

// The convex problem of half a substep, in the form that all of its methods work on.
//
// The unknown x is each body's change of velocity, scaled by the root of its mass or inertia, so
// the mass matrix is the identity and x = J' p for the impulses p. Each row asks for
// J x + softness * p = target, as far as the bounds on its impulse allow.
//
// Most rows come in threes at a point. The quick methods take those as they are, and they are
// spelt out as rows with Jacobians only for the others.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"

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
  /// Makes it a rigid equality, with the Jacobian that it has.
  void reset(double own_target, double own_impulse) {
    target = own_target;
    impulse = own_impulse;
    weight = coupling(*this);
    softness = 0;
    low = -infinity;
    high = infinity;
    size = 1;
    load = 0;
    is_lock = true;
  }

  /// The rate that a unit impulse gives another row of its block.
  double coupling(const Row& other) const {
    return dot(jacobian[0], other.jacobian[0]) + dot(jacobian[1], other.jacobian[1]);
  }
  bool is_equality() const { return size == 1 && load == 0 && low == -infinity; }

  Jacobian jacobian{};
  double target = 0;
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

/// Makes the rows share a ball, as `Row::size` and `Row::load` say.
inline void bound_together(std::span<Row> rows, double radius, std::uint16_t load) {
  // Gershgorin's bound on the greatest eigenvalue. One weight for all keeps friction isotropic.
  double weight = 0;
  for (const Row& row : rows) {
    double sum = row.weight;
    for (const Row& other : rows) sum += &other == &row ? 0 : std::abs(row.coupling(other));
    weight = std::max(weight, sum);
  }
  for (Row& row : rows) row.weight = weight;
  rows[0].size = static_cast<std::uint16_t>(rows.size());
  rows[0].load = load;
  rows[0].low = -radius;
  rows[0].high = radius;
}

inline double radius_of(const Row* row) {
  return row->load == 0 ? row->high : row->high * (row - row->load)->impulse;
}

/// Three rows that act at one point. For a pin they are equalities along the world's axes.
/// For a contact they are its normal and then its friction.
struct PointRows {
  Point force() const { return transposed_times(axes, impulses); }

  Point arm_a, arm_b;
  Matrix axes;
  Point targets, impulses;
  double friction;
  double least_load = 0, softness = 0;  // Of the normal.
};

/// What scales a body's change of velocity to its x. Both are 0 for one that is not free.
struct MassRoots {
  /// The x that an impulse and its moment give.
  Six scaled(const Point& impulse, const Point& moment) const {
    const Point along = linear * impulse;
    const Point about = times(angular, moment);
    return {along.x, along.y, along.z, about.x, about.y, about.z};
  }
  /// The angular velocity that a moment gives.
  Point turned_by(const Point& moment) const {
    return transposed_times(angular, times(angular, moment));
  }
  Point spin(const Six& x) const { return transposed_times(angular, {x[3], x[4], x[5]}); }
  Point velocity(const Six& x) const { return linear * Point{x[0], x[1], x[2]}; }

  double linear;   // 1 / sqrt(mass).
  Matrix angular;  // S, such that the inverse inertia is S' S.
};

/// Two more bodies in a row, for a joint that follows another.
struct Coupling {
  std::array<std::uint32_t, 2> bodies;
  Jacobian jacobian;
};

/// The rows between two bodies. One with a coupling has a single row.
struct Block {
  static constexpr std::uint32_t uncoupled = ~std::uint32_t{0};

  // A joint's locks are this much firmer than contacts, because a long arm magnifies what they
  // give.
  static constexpr double lock_firmness = 256;

  double point_softness() const { return is_pinned ? softness / lock_firmness : softness; }

  std::array<std::uint32_t, 2> bodies;
  std::uint32_t first, end;
  std::uint32_t first_point, end_point;
  double tolerance;  // The allowed overlap. Errors are counted in this unit.
  double speed;      // Of one body past the other. Errors far below it do not show.
  bool is_kinematic = false;
  /// A joint could hold a body down against any load, and a cone would call one up to gain
  /// friction. Friction then follows the load from round to round instead, if that converges.
  bool has_joint = false;
  bool is_pinned = false;  // Its one point is a pin.
  std::uint32_t coupling = uncoupled;
  std::uint32_t unspelt_first = 0;  // See `SpeltPoints`.

  // Of a rigid row, and the most that a point may bear. Both follow from the island's `Goals`.
  double softness = 0, most_load = infinity;

  // Summed up while the rows are still in the cache. See `Demand`.
  bool has_equalities = false, has_plain_rows = true, has_loaded_point = false;
  double asked_speed = 0, last_impulse = 0, spring_impulse = 0;
};

/// Bodies that act on each other through rows, and those rows.
struct Island {
  std::span<Row> rows_of(const Block& block) const {
    return rows.subspan(block.first, block.end - block.first);
  }

  std::span<PointRows> points_of(const Block& block) const {
    return points.subspan(block.first_point, block.end_point - block.first_point);
  }
  bool is_free(std::uint32_t body) const { return masses[body].linear > 0; }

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
  std::span<Block> blocks;
  // These are indexed over the whole problem.
  std::span<Row> rows;
  std::uint32_t first_spare_row;  // From here on there is room to spell out every block.
  std::span<PointRows> points;
  std::span<const Coupling> couplings;
  std::span<Six> x;
  std::span<const MassRoots> masses;
};

}  // namespace graze::detail
