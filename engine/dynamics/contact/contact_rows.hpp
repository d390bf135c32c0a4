#pragma once

// The rows of a pair's manifold, in each of the problems that a substep solves.

#include "dynamics/contact/body_pair.hpp"
#include "dynamics/solver/problem.hpp"

namespace graze::detail {

/// Which of the first half's impulses act on the velocities.
enum class Kick : std::uint8_t {
  none,
  lasting,  // Those of loads that have lasted for two substeps.
  whole,
};

class ContactRows {
 public:
  ContactRows(BodyPair& pair, std::span<SolverBody> bodies)
      : pair_(pair), a_(bodies[pair.slot_a]), b_(bodies[pair.slot_b]) {}

  void add_tension();
  /// The first half: no point may end the substep deeper than it began. An overlap that
  /// `is_shallow` must shrink by up to `lift` tolerances. Passive rows take all paths for straight,
  /// and so are always met by standing still.
  void add_for_positions(Problem& problem, double duration, double lift, bool is_passive);
  /// Whether a kick that is out of balance with the others could send a body a stride astray.
  bool kicks_hard(double duration) const;
  /// Applies part of the first half's impulse, at the old places.
  void kick(double duration, Kick part);
  bool leaps() const { return a_.leaps || b_.leaps; }
  /// In place of `kick` and the second half, if it `leaps`. The first half's impulses become the
  /// loads.
  void leap(double duration);
  /// Whether the first half gave a blow to a body that has a joint.
  bool jolts_joint(double duration) const;
  /// The second half: the points that touch may not approach. Those that would land faster than
  /// `bounce_speed` are left for an impact.
  void add_for_velocities(Problem& problem, double duration, double bounce_speed);
  /// Turns the impulses of both halves into loads.
  void finish(double duration);

  /// Whether a point is about to land at more than `bounce_speed`.
  bool strikes(double duration, double bounce_speed) const;
  /// The time after which the first point that would bounce is near enough to.
  double time_to_strike(double duration, double bounce_speed) const;
  /// The points of an impact stop. With `rebounds`, they then give back a share of that impulse.
  void add_for_impact(Problem& problem, double duration, double bounce_speed, bool rebounds);
  void record_impact();

  bool is_too_deep() const;
  bool is_shallow() const { return pair_.least_gap > -tuning::harmless * pair_.tolerance; }
  /// A displacement, as a rate over a unit of time, that undoes up to `most` of the overlap.
  void add_for_easing(Problem& problem, double most);

  /// Takes the impulses from a solved problem. Returns whether any point pressed.
  bool store(const Problem& problem);

 private:
  /// What is asked along a normal.
  struct Normal {
    double target = 0, softness = 0, least_load = 0;
  };

  static Axis normal_axis(const ManifoldPoint& point) {
    return Axis::along(point.normal, point.arm_a, point.arm_b);
  }
  double approach(const ManifoldPoint& point) const {
    return -normal_axis(point).rate(a_.start, b_.start);
  }
  bool strikes_at(const ManifoldPoint& point, double duration, double bounce_speed) const;
  bool is_moving(double duration) const;
  double level_gap(double duration) const;
  Point rolling_spin() const;
  void correct_rolling(double duration);
  /// A joint may hold its body flush, and would fight a skin with a great load.
  double skin() const {
    return (a_.is_jointed || b_.is_jointed) && !pair_.is_thin ? 0 : pair_.skin;
  }
  double lasting_load() const;
  double pressed() const;
  double lag() const { return std::max(a_.lag, b_.lag); }
  void begin(Problem& problem);
  Row& add_normal(Problem& problem, ManifoldPoint& point, double target, double impulse);
  Point belt_slip() const;
  void add_point(Problem& problem, ManifoldPoint& point, const Normal& normal, const Load& impulse,
                 Point slip = {});
  void add_friction(Problem& problem, ManifoldPoint& point, const Load& impulse, Point slip);
  void add_closing_bounds(Problem& problem, double duration);
  void add_springs(Problem& problem, double duration, bool is_first_half);

  BodyPair& pair_;
  SolverBody& a_;
  SolverBody& b_;
};

}  // namespace graze::detail
