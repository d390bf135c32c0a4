#pragma once

// Sequential impulses: each contact in turn gets the impulse that suits it, until little changes.

#include <algorithm>
#include <cmath>
#include <vector>

#include "dynamics/body_pair.hpp"

namespace graze::detail {

/// A body as the solver sees it. One with no inverse mass stands for all that are not dynamic.
struct Mover {
  void push(const Point& impulse, const Point& arm) {
    velocity.linear = velocity.linear + inverse_mass * impulse;
    velocity.angular = velocity.angular + times(inverse_inertia, cross(arm, impulse));
  }

  Point response(const Point& impulse, const Point& arm) const {
    return inverse_mass * impulse + cross(times(inverse_inertia, cross(arm, impulse)), arm);
  }

  Velocity velocity;
  double inverse_mass = 0;
  Matrix inverse_inertia{};
  Velocity free{};    // As it would be without contacts.
  Velocity during{};  // How it moves in this substep.
  bool is_pressed = false;
  int stirred = 0;  // The last round in which it changed much.
};

/// One contact point. Its impulses are on `b`.
struct ContactRow {
  Mover *a, *b;
  Point arm_a, arm_b, normal;
  Point carried;   // What kinematic bodies add to the relative velocity.
  Point coupling;  // The sliding velocity that a unit of normal impulse causes.
  double mass, sliding_mass, friction;
  double significance;  // Turns an impulse into a share of the tolerance.
  double target = 0;    // The least speed at which the gap may open.
  double softness = 0;
  double impulse;
  Point drag;
  PairPoint* point;
  BodyPair* pair;
  // The last round's change, and the trend of the changes. Each is a whole impulse.
  Point change{}, trend{};

  Point whole() const { return impulse * normal + drag; }
  Point relative() const { return b->velocity.at(arm_b) - a->velocity.at(arm_a) + carried; }

  void push(const Point& total) const {
    a->push(-1.0 * total, arm_a);
    b->push(total, arm_b);
  }

  /// Returns how much it changed.
  double solve() {
    const Point velocity = relative();
    const double opening = dot(normal, velocity);
    const double wanted = (1 - softness) * (impulse + mass * (target - opening));
    change = {};
    if (wanted <= 0 && impulse == 0 && norm1(drag) == 0) return 0;
    const double added = std::max(wanted, 0.0) - impulse;
    impulse = std::max(wanted, 0.0);

    Point held = drag - sliding_mass * (velocity - opening * normal + added * coupling);
    const double most = friction * impulse;
    if (const double square = dot(held, held); square > most * most)
      held = (most / std::sqrt(square)) * held;
    change = added * normal + (held - drag);
    drag = held;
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
    drag = drag + (more - pressing * normal);
    push(more);
  }
};

class ContactRows {
 public:
  /// Until no row changes by more than `accuracy`. Returns how many rounds it took.
  int iterate(double accuracy, int most_rounds);

  /// Contacts do no work. Rounds that were cut short may have, and are then scaled down to none.
  void forbid_gain();

  std::vector<Mover> movers;
  std::vector<ContactRow> rows;

 private:
  std::vector<ContactRow*> changed_;
};

}  // namespace graze::detail
