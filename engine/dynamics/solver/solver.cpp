// Soft contacts, as in Box2D 3: a pass that also pushes overlaps out sets how the bodies move, and
// a pass without that push sets the velocities that they keep.

#include "dynamics/solver/islands.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "dynamics/solver/rows.hpp"

namespace graze::detail {
namespace {

// A pass ends when what is left would move no contact by more than this share of its tolerance.
constexpr double pass_accuracy = 0.02;

/// An overlap is a spring, at ten times critical damping, that swings through so many radians in
/// a substep.
struct Spring {
  explicit Spring(double swing)
      : rate(swing / (20 + swing)), softness(1 / (1 + swing * (20 + swing))) {}

  double rate;  // The share of an overlap that a substep undoes.
  double softness;
};

class IslandSolver {
 public:
  IslandSolver(const Islands& islands, std::size_t index, const Bodies& bodies,
               const Substep& substep, ContactRows& system)
      : island_(islands[index]),
        bodies_(bodies),
        substep_(substep),
        h_(substep.duration),
        per_h_(1 / substep.duration),
        per_usual_(1 / substep.usual_duration),
        gravity_(length(substep.gravity)),
        spring_(std::max(h_ * per_usual_, 1.0)),
        system_(system),
        solver_bodies_(system.solver_bodies),
        rows_(system.rows) {
    solver_bodies_.clear();
    rows_.clear();
    for (const RigidBody* body : island_.bodies) {
      const Velocity free = accelerated(*body);
      solver_bodies_.push_back({free, 0, body->inverse_mass, body->inverse_inertia, free});
    }
    solver_bodies_.emplace_back();
    const auto solver_body_of = [&](std::uint32_t body) -> SolverBody& {
      return bodies[body]->is_dynamic() ? solver_bodies_[islands.place_of(body)]
                                        : solver_bodies_.back();
    };
    for (BodyPair* pair : island_.pairs)
      add_rows(*pair, solver_body_of(pair->a), solver_body_of(pair->b));
  }

  void run() {
    // A long substep, among bodies at rest, must not stir them.
    const double accuracy = h_ * per_usual_ > 1.5 ? pass_accuracy / 64 : pass_accuracy;
    // A small island can afford to be solved to the end.
    const int most_rounds = rows_.size() <= 64 ? 200 : 30;
    int rounds = system_.iterate(accuracy, most_rounds);
    for (SolverBody& solver_body : solver_bodies_) solver_body.during = solver_body.velocity;
    for (ContactRow& row : rows_) aim_to_keep(row);
    rounds += system_.iterate(accuracy, most_rounds);
    if (rounds > 2) system_.forbid_gain();

    bool bounces = false;
    for (ContactRow& row : rows_) {
      if (!row.is_weighed()) continue;
      carry_load(row);
      bounces |= aim_to_bounce(row);
    }
    if (bounces) {
      system_.iterate(1e-5, 100);
      system_.forbid_gain();
    }
    for (const ContactRow& row : rows_) {
      if (row.impulse > 0) record(row);
    }
    if (is_deep_) ease_apart();
    for (std::size_t i = 0; i < island_.bodies.size(); ++i)
      move(*island_.bodies[i], solver_bodies_[i]);
  }

 private:
  Velocity accelerated(const RigidBody& body) const {
    // The exponential decay to second order, in a form that is stable at any rate.
    const auto damped = [&](const Point& velocity, const Point& acceleration, double rate) {
      const double pushed = h_ * (1 + h_ * rate / 2);
      return (1 / (1 + rate * pushed)) * (velocity + pushed * acceleration);
    };
    return {damped(body.velocity.linear, substep_.gravity + body.inverse_mass * body.force,
                   body.linear_damping),
            damped(body.velocity.angular, times(body.inverse_inertia, body.torque),
                   body.angular_damping)};
  }

  /// How fast an overlap may be undone. Gravity gives a pace that does not depend on the step.
  double easing_speed(double tolerance) const {
    const double by_step = tolerance * per_usual_ / 2;
    return gravity_ > 0 ? std::clamp(6 * std::sqrt(gravity_ * tolerance), by_step / 16, by_step)
                        : by_step;
  }

  /// Each row starts with the load that it had.
  void add_rows(BodyPair& pair, SolverBody& solver_a, SolverBody& solver_b) {
    const RigidBody& a = *bodies_[pair.a];
    const RigidBody& b = *bodies_[pair.b];
    const bool is_driven = a.type == BodyType::kinematic || b.type == BodyType::kinematic;
    const double steady = 2 * easing_speed(pair.tolerance);
    const double reach = pair.reach(substep_.struck_speed, h_);
    double load = 0;
    for (PairPoint& point : pair.points) {
      if (!point.is_near || (point.gap > reach && point.normal_force == 0)) continue;
      ContactRow& row = rows_.emplace_back(solver_a, solver_b, pair, point, h_);
      if (is_driven)
        row.carried =
            a.is_dynamic() ? b.velocity.at(point.arm_b) : -1.0 * a.velocity.at(point.arm_a);
      aim_to_move(row, steady);
      if (point.normal_force > 0) row.push(row.whole());
      load += point.normal_force;
    }
    is_deep_ |= pair.least_gap < -pair.tolerance / 2;
    if (load * pair.rolling_arm > 0 && !is_driven)
      damp_rocking(solver_a, solver_b, load * pair.rolling_arm,
                   std::sqrt(gravity_ * pair.tolerance) / b.lever);
  }

  /// A body on two points would rock for ever, since nothing slides. The torque against that is
  /// greatest at the slow spin `peak`, so it neither holds a body nor slows a quick one.
  void damp_rocking(SolverBody& a, SolverBody& b, double most_torque, double peak) const {
    const Point spin = b.free.angular - a.free.angular;
    const double square = dot(spin, spin);
    if (square == 0) return;
    const Point yield_a = times(a.inverse_inertia, spin);
    const Point yield_b = times(b.inverse_inertia, spin);
    const double share = std::min(2 * h_ * most_torque * peak / (peak * peak + square),
                                  square / dot(spin, yield_a + yield_b));
    for (Velocity SolverBody::*velocity : {&SolverBody::free, &SolverBody::velocity}) {
      (a.*velocity).angular = (a.*velocity).angular + share * yield_a;
      (b.*velocity).angular = (b.*velocity).angular - share * yield_b;
    }
  }

  /// A gap may close, and no more. The spring sees no overlap as deeper than `steady` a substep.
  void aim_to_move(ContactRow& row, double steady) const {
    const double closing = row.gap * per_h_;
    row.target = closing > 0 ? -closing : spring_.rate * std::min(-closing, steady);
    if (closing > 0 && row.impulse == 0) return;
    row.weigh();
    if (closing > 0) return;
    // The spring suits the lighter body. Under a heavier one it stiffens, to sink no further, and
    // its errors count for more.
    const double burden =
        4 * row.point->normal_force * std::min(h_, substep_.usual_duration) / (row.mass * steady);
    row.softness = spring_.softness / std::clamp(burden, 1.0, 1e6);
    row.significance *= std::clamp(4 * burden * std::max(burden, 1.0), 1.0, 1e4);
  }

  void aim_to_keep(ContactRow& row) const {
    const double closing = row.gap * per_h_ + dot(row.normal, row.relative());
    // A blow that has not landed is left whole for the substep in which it does.
    const bool is_idle = closing > 0 && row.impulse == 0;
    row.target = is_idle ? -std::numeric_limits<double>::infinity() : -std::max(closing, 0.0);
    row.softness = 0;
    row.a->is_pressed |= row.impulse > 0;
    row.b->is_pressed |= row.impulse > 0;
  }

  /// A steady load is worth starting from, but a blow is over. So a load may only grow by steps.
  void carry_load(const ContactRow& row) const {
    const double most = 1.5 * row.point->normal_force +
                        0.05 * row.mass * row.pair->tolerance * per_usual_ * per_usual_;
    const double share = row.impulse > most * h_ ? most / row.impulse : per_h_;
    row.point->normal_force = share * row.impulse;
    row.point->friction_force = share * row.friction_impulse;
  }

  bool aim_to_bounce(ContactRow& row) const {
    const PairPoint& point = *row.point;
    if (row.pair->restitution == 0 || row.impulse == 0 || point.approach <= 0) return false;
    // The speed of the impact itself, since the substep began a gap away from it.
    const int falling = int{row.a->inverse_mass > 0} - int{row.b->inverse_mass > 0};
    const double square = point.approach * point.approach + 2 * falling *
                                                                dot(substep_.gravity, row.normal) *
                                                                std::max(point.gap, 0.0);
    if (square <= gravity_ * row.pair->tolerance) return false;
    row.target = row.pair->restitution * std::sqrt(square);
    return true;
  }

  void record(const ContactRow& row) const {
    BodyPair& pair = *row.pair;
    pair.step_impulse = pair.step_impulse + row.whole();
    if (row.impulse <= pair.hardest_press) return;
    pair.hardest_press = row.impulse;
    pair.pressed_point = bodies_[pair.b]->transform.center + row.arm_b;
    pair.pressed_normal = row.normal;
  }

  /// What is deeper than half the tolerance is undone by a motion that leaves no velocity.
  void ease_apart() {
    for (SolverBody& solver_body : solver_bodies_)
      solver_body.free = std::exchange(solver_body.velocity, {});
    for (ContactRow& row : rows_) {
      const double tolerance = row.pair->tolerance;
      row.target = std::min((-row.gap - tolerance / 2) * per_h_ / 2, easing_speed(tolerance));
      row.impulse = row.friction = 0;
      row.friction_impulse = row.carried = {};
    }
    system_.iterate(pass_accuracy, 8);
    for (SolverBody& solver_body : solver_bodies_) {
      const Velocity easing = std::exchange(solver_body.velocity, solver_body.free);
      solver_body.during = {solver_body.during.linear + easing.linear,
                            solver_body.during.angular + easing.angular};
    }
  }

  void move(RigidBody& body, SolverBody& solver_body) const {
    // The mean velocity makes free flight exact.
    if (!solver_body.is_pressed)
      solver_body.during.linear =
          solver_body.during.linear - 0.5 * (solver_body.velocity.linear - body.velocity.linear);
    body.advance(solver_body.during, solver_body.velocity, h_);
  }

  Island island_;
  const Bodies& bodies_;
  const Substep& substep_;
  double h_, per_h_, per_usual_, gravity_;
  Spring spring_;
  ContactRows& system_;
  std::vector<SolverBody>& solver_bodies_;
  std::vector<ContactRow>& rows_;
  bool is_deep_ = false;
};

}  // namespace

void advance_island(const Islands& islands, std::size_t island, const Bodies& bodies,
                    const Substep& substep) {
  thread_local ContactRows system;
  IslandSolver(islands, island, bodies, substep, system).run();
}

}  // namespace graze::detail
