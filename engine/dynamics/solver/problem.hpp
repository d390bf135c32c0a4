#pragma once

// What contacts and joints tell the solver, and what it tells them.

#include "base/buckets.hpp"
#include "dynamics/body/solver_body.hpp"
#include "dynamics/solver/island_solver.hpp"

namespace graze::detail {

/// A direction in which `b` can move relative to `a`. An impulse along it acts on `b` as `linear`
/// and `angular_b`, and on `a` as minus `linear` and `angular_a`.
struct Axis {
  /// Along a direction, at a point with these arms from the centres of mass.
  static Axis along(const Point& direction, const Point& arm_a, const Point& arm_b) {
    return {direction, cross(arm_a, direction), cross(arm_b, direction)};
  }
  static Axis about(const Point& direction) { return {{}, direction, direction}; }

  Axis scaled(double factor) const {
    return {factor * linear, factor * angular_a, factor * angular_b};
  }
  double rate(const Velocity& a, const Velocity& b) const {
    return dot(linear, b.linear - a.linear) +
           (dot(angular_b, b.angular) - dot(angular_a, a.angular));
  }

  Point linear{}, angular_a{}, angular_b{};
};

/// A spring and a damper over half a substep: its impulse is `(target - rate) / softness`.
struct SpringRow {
  /// `error` is how far the spring's rest position lies ahead, and `expected` the rate that the
  /// position is known to have. `weight` is the speed that a unit impulse gives.
  SpringRow(double stiffness, double damping, double error, double damped_rate, double expected,
            double weight, double duration);

  double target, softness;
};

class Problem {
 public:
  /// Begins again with no rows. They will act on the `velocity` of the bodies.
  void reset(std::span<SolverBody> bodies);
  /// The rows that follow are between these two. Each rate is a length over time.
  void begin_block(std::uint32_t a, std::uint32_t b, double tolerance, double speed = 0,
                   bool is_kinematic = false);
  /// Asks that the rate along the axis be `target`. The reference lasts until the next is added.
  Row& add_row(const Axis& axis, double target, double impulse);
  /// Makes the last `size` rows share a ball, as `Row::size` and `Row::load` say.
  void bound_together(std::uint16_t size, double radius, std::uint16_t load = 0);
  /// Adds the rate of two more bodies to that of the last row, which is alone in its block.
  void couple(std::uint32_t a, std::uint32_t b, const Axis& axis);

  std::uint32_t row_count() const { return static_cast<std::uint32_t>(rows_.size()); }
  double impulse(std::uint32_t row) const { return rows_[row].impulse; }

  /// Finds the impulses, and adds their effect to the bodies' `velocity`.
  void solve(const SolverTerms& terms);
  /// The worst of any island.
  const Outcome& outcome() const { return outcome_; }

 private:
  Jacobian jacobian_of(std::uint32_t a, std::uint32_t b, const Axis& axis) const;
  void end_block();
  void sort_into_islands();

  std::span<SolverBody> bodies_;
  std::vector<Row> rows_;
  std::vector<Block> blocks_, island_blocks_;
  std::vector<Coupling> couplings_;
  std::vector<Six> x_;
  std::vector<double> mass_roots_;
  // Each island is known by its least body, the root.
  std::vector<std::uint32_t> body_roots_, block_roots_;
  Buckets bodies_by_island_, blocks_by_island_;
  IslandSolver solver_;
  Outcome outcome_;
};

}  // namespace graze::detail
