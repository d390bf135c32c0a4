#pragma once

// Sequential impulses: each contact in turn gets the impulse that suits it, until little changes.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "dynamics/contact/body_pair.hpp"

namespace graze::detail {

/// A body as the solver sees it. One with no inverse mass stands for all that are not dynamic.
struct SolverBody {
  void push(const Point& impulse, const Point& arm) {
    velocity.linear = velocity.linear + inverse_mass * impulse;
    velocity.angular = velocity.angular + times(inverse_inertia, cross(arm, impulse));
  }

  Point response(const Point& impulse, const Point& arm) const {
    return inverse_mass * impulse + cross(times(inverse_inertia, cross(arm, impulse)), arm);
  }

  Velocity velocity;
  int stirred = 0;  // The last round in which it changed much.
  double inverse_mass = 0;
  Matrix inverse_inertia{};
  Velocity free{};    // As it would be without contacts.
  Velocity during{};  // How it moves in this substep.
  bool is_pressed = false;
};

/// One contact point. Its impulses are on `b`.
struct ContactRow {
  /// It starts with the point's load.
  ContactRow(SolverBody& solver_a, SolverBody& solver_b, BodyPair& of_pair, PairPoint& at,
             double duration)
      : a(&solver_a),
        b(&solver_b),
        arm_a(at.arm_a),
        arm_b(at.arm_b),
        normal(at.normal),
        gap(at.gap),
        impulse(duration * at.normal_force),
        friction_impulse(duration * (at.friction_force - dot(at.friction_force, normal) * normal)),
        sliding_mass(at.sliding_mass),
        friction(of_pair.friction),
        significance(duration / of_pair.tolerance),
        point(&at),
        pair(&of_pair) {}

  /// Finds the mass, which the many rows that never bear a load do not need.
  void weigh() {
    const Point response = a->response(normal, arm_a) + b->response(normal, arm_b);
    const double yield = dot(normal, response);
    coupling = response - yield * normal;
    mass = 1 / yield;
    significance *= yield;
  }

  bool is_weighed() const { return mass > 0; }
  /// It has no impulse, and is to get none.
  bool is_let_go() const { return target == -std::numeric_limits<double>::infinity(); }
  Point whole() const { return impulse * normal + friction_impulse; }
  Point relative() const { return b->velocity.at(arm_b) - a->velocity.at(arm_a) + carried; }

  void push(const Point& total) const {
    a->push(-1.0 * total, arm_a);
    b->push(total, arm_b);
  }

  /// Returns how much it changed.
  double solve() {
    const Point velocity = relative();
    const double opening = dot(normal, velocity);
    if (opening >= target && impulse == 0 && norm1(friction_impulse) == 0) return 0;
    if (!is_weighed()) weigh();
    const double wanted = (1 - softness) * (impulse + mass * (target - opening));
    const double added = std::max(wanted, 0.0) - impulse;
    impulse = std::max(wanted, 0.0);

    Point held = friction_impulse - sliding_mass * (velocity - opening * normal + added * coupling);
    const double most = friction * impulse;
    if (const double square = dot(held, held); square > most * most)
      held = (most / std::sqrt(square)) * held;
    change = added * normal + (held - friction_impulse);
    friction_impulse = held;
    push(change);
    return significance * norm1(change);
  }

  /// Goes on by a share of the trend, which the next round brings back within bounds.
  void extrapolate(double share) {
    const Point more = share * trend;
    trend = more + change;
    if (norm1(more) == 0) return;
    const double pressing = dot(more, normal);
    impulse += pressing;
    friction_impulse = friction_impulse + (more - pressing * normal);
    push(more);
  }

  SolverBody *a, *b;
  Point arm_a, arm_b, normal;
  double gap;
  Point carried{};    // What kinematic bodies add to the relative velocity.
  double target = 0;  // The least speed at which the gap may open.
  double impulse;
  Point friction_impulse;
  // The trend of the changes, and the last round's change. Each is a whole impulse.
  Point trend{}, change{};
  Point coupling{};  // The sliding velocity that a unit of normal impulse causes.
  double mass = 0;   // Until it is weighed.
  double sliding_mass, friction;
  double significance;  // Turns an impulse into a share of the tolerance, once it is weighed.
  double softness = 0;
  PairPoint* point;
  BodyPair* pair;
};

class ContactRows {
 public:
  /// Until no row changes by more than `accuracy`. Returns how many rounds it took.
  int iterate(double accuracy, int most_rounds);

  /// Contacts do no work. Rounds that were cut short may have, and are then scaled down to none.
  void forbid_gain();

  std::vector<SolverBody> solver_bodies;
  std::vector<ContactRow> rows;

 private:
  /// Some of `listed_`, all between the same two bodies.
  struct Run {
    const SolverBody *a, *b;
    std::uint32_t begin, end;
  };

  /// How much the rows of one round changed.
  struct Round {
    int number = 1;
    double most = 0, square = 0;
  };

  void solve(ContactRow& row, double accuracy, Round& round);
  void list_runs();

  std::vector<ContactRow*> listed_;  // All but the rows that are let go.
  std::vector<Run> runs_;
  std::vector<ContactRow*> changed_;
};

}  // namespace graze::detail
