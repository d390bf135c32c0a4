#pragma once

#include "dynamics/body/rigid_body.hpp"
#include "dynamics/solver/rows.hpp"

namespace graze::detail {

/// A body as one group steps it. Several groups may each have a copy of one that is not free.
struct SolverBody {
  explicit SolverBody(const RigidBody& rigid_body);

  /// The part of the `mean` angular velocity that moves its surface.
  Point swing() const { return body->swing_of(now, mean.angular); }
  /// The rate at which a capsule's spin about its axis turns its swing.
  double precession() const {
    return is_free && body->lever > 0 && body->rod
               ? body->rod->inertia_ratio * std::abs(dot(mean.angular, now.axis()))
               : 0;
  }
  /// The speed that a unit impulse gives along itself, if it has this moment.
  double weight_of(const Point& moment) const {
    return roots.linear * roots.linear + squared(times(roots.angular, moment));
  }
  /// Where `mean` takes it in this time.
  Frame after(double duration) const;
  /// Sets `expected_turn` to about the turn of its matter in that time, to second order.
  void expect_turn(double duration);
  /// Sets the inertia for the solver, at `now`. `tension` then counts for a substep of this length.
  void weigh(double duration);
  /// The same inertia, as a matrix. `roots` are set only if `accelerate` needs them.
  Symmetric inertia(double duration);
  /// Half the square of the rate at which `tension` would swing it.
  double swing_square() const { return body->trace_over_inertia(now, tension) / 2; }
  /// Sets `velocity` to what it would be after the first half, with no contact or joint.
  void begin_first_half(const Point& gravity, double duration);
  /// Shares its angular momentum with the inertia that `weigh` has added, as if that had stood
  /// still. This can only lose energy, however the tension has changed.
  void share_spin();
  /// Counts a force that pulls at an arm, and so resists any turn of that arm.
  void add_tension(const Point& force, const Point& arm);
  /// Adds an impulse and its moment about the centre of mass to `velocity`.
  void kick(const Point& impulse, const Point& moment);
  /// Lets gravity, the caller's forces and damping act on `velocity` for a time.
  void accelerate(const Point& gravity, double duration);
  /// Sets `is_held`, after the second half.
  void note_hold(double duration);
  /// Whether it `is_held`, and this first half has also changed its course.
  bool is_held_again(double duration) const;
  /// The `trend` of this much later. In a linkage it turns as the path bends.
  Velocity trend_after(double duration) const;
  /// Moves on to `next`. `velocity` keeps its momentum.
  void arrive();
  /// Takes `velocity` for the `start` of the next substep. Its change is a trend if it `is_smooth`.
  void finish(double duration, double step, bool is_smooth);

  const RigidBody* body;
  bool is_free;
  bool is_plain;         // No torque or damping acts on it.
  bool is_forced;        // The caller gives it a force or a torque.
  bool is_tied = false;  // It has a pair or a joint.
  bool is_jointed = false;
  bool is_linked = false;  // Its group has a closed loop.
  bool is_loaded = false;  // A contact pressed on it in this substep.
  bool is_struck = false;  // One did so with a facet, or with a load that leapt.
  bool is_held;            // The last first half took it elsewhere than its velocity says.
  bool leaps = false;      // Its island has no second half in this substep.
  double lag;              // The time of the last second half, if that was left to this first one.
  Point pull;              // The acceleration that the caller's force gives it.
  MassRoots roots;
  Velocity velocity;  // What the solver acts on.
  Velocity start;     // At `now`.
  Velocity mean;      // From `now` to `next`: as expected, and then as solved.
  Frame now, next;
  Quaternion expected_turn;
  Velocity trend;
  Symmetric tension{};  // The torque for each radian that it is turned against what pulls on it.
  double bulk = 1;      // About the factor by which it has raised its inertia,
  double swing_bulk;    // and the same in the last substep.
  Point steady_spin;    // The angular velocity, averaged over the last few steps.
  EnergyDrift drift;

 private:
  void keep_swing_energy();
  double find_bulk(double duration);
};

}  // namespace graze::detail
