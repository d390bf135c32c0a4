#pragma once

// A joint as one group steps it, and its rows in each of the problems that a substep solves.

#include "dynamics/joint/joint.hpp"

namespace graze::detail {

class JointRows {
 public:
  /// `expected` is near the joint's position at the bodies' `now`.
  JointRows(const Joint& joint, std::uint32_t slot_a, std::uint32_t slot_b,
            std::span<SolverBody> bodies, double expected, double step);

  /// It comes before any rows, and takes the forces that they start from.
  void begin_rows();
  /// For a joint that follows another. The leader must stay where it is.
  void set_leader(const JointRows& leader) { leader_ = &leader; }

  bool is_following() const { return leader_ != nullptr; }

  /// Measures the joint at the bodies' `now`.
  void follow();
  /// Measures it at their `next`.
  void look_ahead();
  /// Takes that for the present, once the bodies have arrived.
  void arrive() {
    present_ = 1 - present_;
    gap_ = std::exchange(next_gap_, -1);
  }

  /// Where a joint is, in the world frame.
  struct Place {
    JointType type;
    std::array<Point, 2> anchors;
    Point direction;
  };

  /// As the bodies' `mean` takes it.
  Place place_after(double time) const;
  /// Whether its gap at `next` is within what a linkage may coast to.
  bool stays_whole() const { return gap_at(true) <= tuning::margin; }

  double greatest_spin() const {
    return std::sqrt(std::max(squared(a_->mean.angular), squared(b_->mean.angular)));
  }
  /// Whether it carries a rotor. That would nutate ever more widely, if the first half were solved
  /// only once, about the motion that was expected.
  bool spins_fast(double duration) const;
  /// How much of `duration` one substep may take, if nothing is to turn by more than `turn`.
  double safe_time(double duration, double turn) const;
  void add_tension() const;
  /// Lets the caller's force act for a time.
  void accelerate(double duration) const;

  /// The first half: the joint is to gain no gap, and to lose the share `closing` of the one that
  /// it has. Passive rows take all paths for straight.
  void add_for_positions(Problem& problem, double duration, double closing, bool is_passive);
  /// Whether the joint is at `next` where the last rows for positions meant it to be.
  bool went_as_expected(double duration, double tolerances) const;
  /// Whether its gap has grown by no more than this, at `next`.
  bool keeps_gap(double tolerances) const {
    next_gap_ = gap_at(true);
    return next_gap_ <= gap() + tolerances;
  }
  /// Whether the first half gave a blow to a rope, which then sways faster than the substep.
  bool snaps_taut(double duration) const;
  /// Applies the first half's impulses to the bodies' `velocity`. After a rough substep they
  /// are left out, which can only lose energy, and the second half starts from the whole of them.
  void kick(double duration, bool is_rough);
  bool leaps() const { return a_->leaps || b_->leaps; }
  /// In place of `kick` and the second half, if it `leaps`.
  void leap(double duration);
  /// Whether the first half's force needs more inertia than the `add_tension` before it gave. It is
  /// then the force for the next.
  bool tightens(double duration);
  bool tightens(double duration, const Point& force);
  /// Goes back to the force that the step began with.
  void slacken() { force_ = joint_->force; }
  void forget_forces() {
    for_each_slot([&](std::size_t slot) { forces_[slot] = 0; });
    if (!is_broken_) force_ = torque_ = {};
  }
  /// The second half: the velocities are to suit the joint.
  void add_for_velocities(Problem& problem, double duration);
  /// Turns the impulses of both halves into forces.
  void finish(double duration);

  void add_for_impact(Problem& problem);
  /// The widest, in tolerances.
  double gap() const {
    if (gap_ < 0) gap_ = gap_at(false);
    return gap_;
  }
  /// A displacement, as a rate over a unit of time, that brings the joint together.
  void add_for_easing(Problem& problem);

  /// Takes the impulses from a solved problem. Returns whether they break it, over this time.
  bool store(const Problem& problem, double duration);
  /// Without rows, it works out the forces that later ones are to start from.
  void write_to(Joint& joint) const;

  // joint_link.cpp: the same substep with no rows, for an `Articulation`. Each motion is that of
  // `b` past `a`, and each impulse is on `b`, both at the anchor on `b`.

  /// Its drive, its damping and the caller's force, over half a substep.
  struct Spring {
    double impulse = 0;   // At the bodies' `velocity`,
    double firmness = 0;  // and what it loses for each unit of rate that they gain.
    double target = 0, most_slip = infinity;  // The drive is too weak for rates further from that.
  };

  bool can_link() const;
  /// A unit of its position, or zero if it is fixed. Not for a ball.
  Velocity free_axis() const;
  Velocity passing(Velocity SolverBody::*velocity) const {
    const Velocity& of_a = a_->*velocity;
    const Velocity& of_b = b_->*velocity;
    return {of_b.at(now().arm_b) - of_a.at(now().lever()), of_b.angular - of_a.angular};
  }
  /// The displacement that it lacks at `next`, to have lost just the share `closing` of its gap.
  Velocity shortfall(double closing) const;
  /// About the same, from the bodies' `expected_turn`. Any part along its `free_axis` means
  /// nothing.
  Velocity expected_shortfall(double duration, double closing) const;
  bool is_slight(const Velocity& displacement) const;
  Spring spring(double duration, bool is_first_half) const;
  /// At `next`.
  bool is_within_limits() const;
  /// As `kick`, for an impulse that the bodies have had. Either second half may follow.
  void bear_first_half(const Velocity& impulse, double duration);
  void bear_second_half(const Velocity& impulse, double duration);
  /// As `begin_rows`, for either half.
  void leave_link();

  /// Whether no drive, no caller and no kinematic body does work through it,
  bool is_passive() const;
  /// and whether it never takes any.
  bool is_lossless() const;
  /// The anchor on a body that is not free, if the other may turn about that in any way.
  std::optional<Point> pivot() const;

  JointType type() const { return joint_->type; }
  const JointAxes& now() const { return axes_[present_]; }
  const std::array<std::uint32_t, 2>& slots() const { return slots_; }

  std::uint8_t loop_rank;  // See `Joint`.

 private:
  struct Wrench {
    Point force{}, moment_a{}, moment_b{};
  };

  const JointAxes& next() const { return axes_[1 - present_]; }
  void measure(JointAxes& axes, const Frame& at_a, const Frame& at_b) const;
  /// Calls `visit(slot, coordinate)` for each that must be 0, or for a limit not negative. It
  /// leaves out the pin.
  template <class Visit>
  void for_each_constraint(bool is_next, const Visit& visit) const;
  double lag() const { return std::max(a_->lag, b_->lag); }
  /// The time for which forces act in a half.
  double half_time(double duration, bool is_first_half) const {
    return is_first_half ? lag() + duration / 2 : duration / 2;
  }
  double gap_at(bool is_next) const;
  bool is_one_sided(std::size_t slot) const;
  bool is_out_of_reach(std::size_t slot, double value) const;
  bool is_pinned() const { return now().is_pinned() && !is_broken_; }
  /// Of the anchor on `b` past `a`, by their `mean`.
  Point pin_rate() const { return b_->mean.at(now().arm_b) - a_->mean.at(now().lever()); }
  /// Calls `visit` with each slot that it may use.
  template <class Visit>
  void for_each_slot(const Visit& visit) const {
    for (std::size_t slot = 0; slot < following; ++slot) visit(slot);
    for (std::size_t slot = following; slot < slot_count && !is_plain_; ++slot) visit(slot);
  }
  double swinging_share(std::size_t side) const;
  Axis leader_axis() const;
  double rate_of(std::size_t slot, const Axis& axis) const;
  /// Also adds the pin, if it has one.
  void begin(Problem& problem, const Point& pin_target, const Point& pin_impulse);
  Row& add_constraint(Problem& problem, std::size_t slot, const Axis& axis, double target,
                      double impulse);
  SpringRow drive_row(double weight, double duration, bool is_first_half) const;
  void add_drive(Problem& problem, double duration, bool is_first_half);
  double sway_stiffness(const Point& force) const;
  /// The speed that a unit impulse gives the two centres of mass, one against the other.
  double weight() const { return a_->weight_of({}) + b_->weight_of({}); }
  void add_sway(Problem& problem, double duration);
  void add_damping(Problem& problem, double time);
  void add_friction(Problem& problem, double time, bool is_first_half);
  Wrench wrench() const;
  bool breaks(double duration);
  void find_lock_forces(std::span<double> forces) const;
  /// The caller's force, about the anchor on `b`.
  Velocity applied() const;
  void total_forces(const Velocity& second_impulse, double duration);

  const Joint* joint_;
  const JointRows* leader_ = nullptr;
  std::array<std::uint32_t, 2> slots_;
  SolverBody* a_;
  SolverBody* b_;
  double tolerance_;
  double step_;
  double size_;   // Of the smaller body. It turns angles into lengths.
  double scale_;  // Turns the position into a length.
  bool is_broken_;
  bool is_plain_;      // It has only locks and limits, and cannot break.
  bool is_bare_ball_;  // It has no limit, so its position is not measured.
  bool has_rows_ = false;
  std::array<bool, 2> has_pressed_{};        // On each limit, in the first half.
  std::size_t present_ = 0;                  // Which of the `axes_` is at `now`.
  mutable double gap_ = -1, next_gap_ = -1;  // Negative until they are needed.
  Point force_, torque_;
  std::array<JointAxes, 2> axes_;
  std::uint32_t pin_ = no_index;                // Its point in the problem,
  std::array<std::uint32_t, slot_count> rows_;  // and its other rows.
  std::array<double, slot_count> forces_, impulses_, first_impulses_;
  std::array<double, driving> offsets_;  // Each constraint at `next`, less its linear part.
  std::array<double, driving> guesses_;  // Of the second half's impulses.
};

}  // namespace graze::detail
