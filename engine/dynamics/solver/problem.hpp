#pragma once

// What contacts and joints tell the solver, and what it tells them.

#include <utility>

#include "base/buckets.hpp"
#include "base/disjoint_sets.hpp"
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

inline Jacobian jacobian_of(const SolverBody& a, const SolverBody& b, const Axis& axis) {
  return {a.roots.scaled(-axis.linear, -axis.angular_a),
          b.roots.scaled(axis.linear, axis.angular_b)};
}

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
  /// Asks that the point at `arm_b` on `b` move at `target` past that at `arm_a` on `a`. A block
  /// has one such pin, or any number of contacts. Both return an index for `point`.
  std::uint32_t add_pin(const Point& arm_a, const Point& arm_b, const Point& target,
                        const Point& impulse);
  /// The first axis is the normal. Its target is the least rate, and friction works towards the
  /// rest.
  std::uint32_t add_contact(const PointRows& contact);
  /// Makes the last `size` rows share a ball, as `Row::size` and `Row::load` say.
  void bound_together(std::uint16_t size, double radius, std::uint16_t load = 0);
  /// Adds the rate of two more bodies to that of the last row, which is alone in its block.
  void couple(std::uint32_t a, std::uint32_t b, const Axis& axis);

  std::uint32_t row_count() const { return row_count_; }
  const PointRows& point(std::uint32_t index) const { return points_[index]; }
  double impulse(std::uint32_t row) const { return rows_[row].impulse; }

  /// Finds the impulses, and adds their effect to the bodies' `velocity`.
  void solve(const SolverTerms& terms);
  /// The worst of any island.
  const Outcome& outcome() const { return outcome_; }

 private:
  /// Like the next, its members are all still to be set.
  Row& new_row() {
    if (row_count_ == rows_.size()) rows_.resize(2 * rows_.size() + 1);
    blocks_.back().end = ++row_count_;
    return rows_[row_count_ - 1];
  }
  PointRows& new_point() {
    if (point_count_ == points_.size()) points_.resize(2 * points_.size() + 1);
    blocks_.back().end_point = ++point_count_;
    return points_[point_count_ - 1];
  }
  Point passing(const Point& arm_a, const Point& arm_b) const {
    return b_->velocity.at(arm_b) - a_->velocity.at(arm_a);
  }
  void end_block();
  bool sort_into_islands();
  void solve_island(std::span<const std::uint32_t> bodies, std::span<Block> blocks,
                    const SolverTerms& terms);

  std::span<SolverBody> bodies_;
  const SolverBody* a_ = nullptr;  // Those of the last block.
  const SolverBody* b_ = nullptr;
  std::vector<Row> rows_;
  std::vector<PointRows> points_;
  std::uint32_t row_count_ = 0, point_count_ = 0;  // The rest are spare.
  std::vector<Block> blocks_, island_blocks_;
  std::vector<Coupling> couplings_;
  std::vector<Six> x_;
  std::vector<MassRoots> masses_;
  // Each island is known by its least body, the root.
  std::vector<std::uint32_t> body_roots_, block_roots_;
  DisjointSets sets_{0};
  Buckets bodies_by_island_, blocks_by_island_;
  IslandSolver solver_;
  Outcome outcome_;
};

inline Row& Problem::add_row(const Axis& axis, double target, double impulse) {
  Row& row = new_row();
  row.jacobian = jacobian_of(*a_, *b_, axis);
  row.reset(target - axis.rate(a_->velocity, b_->velocity), impulse);
  return row;
}

inline std::uint32_t Problem::add_pin(const Point& arm_a, const Point& arm_b, const Point& target,
                                      const Point& impulse) {
  const Point needed = target - passing(arm_a, arm_b);
  PointRows& pin = new_point();
  pin.arm_a = arm_a;
  pin.arm_b = arm_b;
  pin.axes = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  pin.targets = needed;
  pin.impulses = impulse;
  pin.least_load = pin.softness = 0;
  Block& block = blocks_.back();
  block.is_pinned = block.has_equalities = true;
  block.last_impulse = std::max(greatest_coordinate(impulse), 0.0);
  block.asked_speed = a_->is_free || b_->is_free ? max_norm(needed) : 0;
  return point_count_ - 1;
}

inline std::uint32_t Problem::add_contact(const PointRows& contact) {
  const Point needed = contact.targets - times(contact.axes, passing(contact.arm_a, contact.arm_b));
  PointRows& point = new_point() = contact;
  point.targets = needed;
  Block& block = blocks_.back();
  block.has_loaded_point |= contact.impulses.x > 0;
  block.last_impulse = std::max(block.last_impulse, contact.impulses.x);
  double asked = needed.x;
  if (contact.softness > 0 || contact.least_load > 0) {
    const double weight = a_->weight_of(cross(contact.arm_a, contact.axes[0])) +
                          b_->weight_of(cross(contact.arm_b, contact.axes[0]));
    asked = std::max(asked * weight / (weight + contact.softness), contact.least_load * weight);
  }
  if (contact.softness > 0)
    block.spring_impulse = std::max(block.spring_impulse, contact.impulses.x);
  block.asked_speed = std::max(block.asked_speed, asked);
  return point_count_ - 1;
}

}  // namespace graze::detail
