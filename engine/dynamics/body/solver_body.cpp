#include "dynamics/body/solver_body.hpp"

#include <utility>

#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// Beyond this factor, the inertia about an axis with no tension would be lost in rounding.
constexpr double most_bulk = 1e8;

/// Under a constant acceleration and a damping at `rate`. The exponential is a series, whose last
/// bit is the same on every processor.
Point damped(const Point& velocity, const Point& acceleration, double rate, double duration) {
  if (rate == 0) return velocity + duration * acceleration;
  const double x = std::min(rate * duration, 0x1p200);
  const double series = 1 + x * (1.0 / 2 + x * (1.0 / 6 + x / 24));
  const double decay = 1 / (1 + x * series);
  return decay * velocity + (duration * series * decay) * acceleration;
}

/// The inverse of the Cholesky factor of the identity plus `m`, times `root`.
Matrix divided_by_factor(const Matrix& root, const Matrix& m) {
  const double l00 = std::sqrt(1 + m[0][0]);
  const double l10 = m[1][0] / l00;
  const double l20 = m[2][0] / l00;
  const double l11 = std::sqrt(std::max(1 + m[1][1] - l10 * l10, 1.0));
  const double l21 = (m[2][1] - l20 * l10) / l11;
  const double l22 = std::sqrt(std::max(1 + m[2][2] - l20 * l20 - l21 * l21, 1.0));
  const Point first = root[0] / l00;
  const Point second = (root[1] - l10 * first) / l11;
  return {first, second, (root[2] - l20 * first - l21 * second) / l22};
}

}  // namespace

SolverBody::SolverBody(const RigidBody& rigid_body)
    : body(&rigid_body),
      is_free(rigid_body.is_free()),
      is_plain(rigid_body.torque == Point{} && !rigid_body.is_damped),
      is_forced(norm1(rigid_body.force) + norm1(rigid_body.torque) > 0),
      is_held(rigid_body.is_held),
      lag(rigid_body.lag),
      pull(rigid_body.inverse_mass * rigid_body.force),
      roots{is_free ? std::sqrt(rigid_body.inverse_mass) : 0, {}},
      velocity(rigid_body.velocity),
      start(velocity),
      mean(velocity),
      now(rigid_body.frame),
      next(now),
      trend(rigid_body.trend),
      swing_bulk(rigid_body.swing_bulk),
      steady_spin(rigid_body.steady_spin),
      drift(rigid_body.drift) {}

Frame SolverBody::after(double duration) const {
  if (mean.is_zero()) return now;
  return body->coasted(now, mean, duration, is_tied ? 2 * tuning::turn : tuning::small_turn);
}

void SolverBody::expect_turn(double duration) {
  Point spin = mean.angular;
  if (is_free) spin = spin + (duration / 2) * body->precession_of(now, spin);
  expected_turn = Quaternion::by(duration * spin);
}

// A light link under a heavy load would swing faster than any substep. Inertia of h^2 K / 2, for
// the tension K, slows just that swing to a stable rate, and takes no energy from it. Tournier and
// others call K the geometric stiffness, in "Stable Constrained Dynamics" (2015).
// Returns the factor by which `tension` is added to the inertia.
double SolverBody::find_bulk(double duration) {
  bulk = 1;
  const double square_time = duration * duration;
  const Point& inverse = body->inverse_moments;
  // No more than half of the trace lies along one axis.
  if (!(tension.trace() * (inverse.x + inverse.y) * square_time > 4)) return 0;
  const double square = swing_square();
  if (!(square * square_time > 1)) return 0;
  bulk = std::min(square * square_time, most_bulk);
  return (bulk - 1) / (2 * square);
}

void SolverBody::weigh(double duration) {
  if (!is_free) return;
  roots.angular = body->inertia_root(now);
  const double share = find_bulk(duration);
  if (share == 0) return;
  Matrix added;
  for (int i = 0; i < 3; ++i)
    added[i] = share * times(roots.angular, times(tension, roots.angular[i]));
  roots.angular = divided_by_factor(roots.angular, added);
}

Symmetric SolverBody::inertia(double duration) {
  if (!is_plain) weigh(duration);
  const Symmetric own = body->inertia_at(now);
  const double share = find_bulk(duration);
  return share == 0 ? own : own + share * tension;
}

/// Slows any quick swing where `weigh` has added inertia since the last substep, so it gains no
/// energy.
void SolverBody::keep_swing_energy() {
  if (bulk <= swing_bulk) return;
  const Point swing = (2 / tension.trace()) * times(tension, velocity.angular - steady_spin);
  velocity.angular = velocity.angular - (1 - std::sqrt(swing_bulk / bulk)) * swing;
}

void SolverBody::begin_first_half(const Point& gravity, double duration) {
  velocity = {start.linear + lag * gravity, start.angular};
  keep_swing_energy();
  accelerate(gravity, duration / 2);
}

void SolverBody::share_spin() {
  if (bulk > 1) kick({}, body->momentum_of(now, std::exchange(velocity.angular, {})));
}

void SolverBody::add_tension(const Point& force, const Point& arm) {
  const double stiffness = dot(force, arm);
  if (!is_free || !(stiffness > 0)) return;
  tension = tension + Symmetric::across(stiffness, arm);
}

void SolverBody::kick(const Point& impulse, const Point& moment) {
  if (!is_free) return;
  velocity = velocity + Velocity{body->inverse_mass * impulse, roots.turned_by(moment)};
}

void SolverBody::accelerate(const Point& gravity, double duration) {
  if (!is_free) return;
  if (is_plain) {
    velocity.linear = velocity.linear + duration * (gravity + pull);
    return;
  }
  velocity = {damped(velocity.linear, gravity + pull, body->options.linear_damping, duration),
              damped(velocity.angular, roots.turned_by(body->torque), body->options.angular_damping,
                     duration)};
}

void SolverBody::note_hold(double duration) {
  const double off = squared(mean.linear - 0.5 * (start.linear + velocity.linear));
  const double least = tuning::harmless * body->tolerance / duration;
  is_held = is_free && !leaps && off > least * least &&
            std::sqrt(off) > least + tuning::leeway * length(velocity.linear - start.linear);
}

bool SolverBody::is_held_again(double duration) const {
  return is_held &&
         length(mean.linear - start.linear) * duration > tuning::harmless * body->tolerance;
}

Velocity SolverBody::trend_after(double duration) const {
  Point turn = duration * start.angular;
  if (const Point bend = duration * cross(start.linear, trend.linear);
      is_linked && length(bend) < tuning::turn * squared(start.linear))
    turn = bend / squared(start.linear);
  return {trend.linear + cross(turn, trend.linear), trend.angular};
}

void SolverBody::arrive() {
  if (is_free) velocity.angular = body->spin_at(next, now, velocity.angular);
  now = next;
}

void SolverBody::finish(double duration, double step, bool is_smooth) {
  steady_spin = steady_spin + (duration / (duration + 2 * step)) * (velocity.angular - steady_spin);
  trend = is_smooth ? (1 / duration) * (velocity - start) : Velocity{};
  start = velocity;
  lag = std::exchange(leaps, false) ? duration / 2 : 0;
  // It is wanted for the end of the substep, not its middle.
  trend = trend_after(duration / 2);
}

}  // namespace graze::detail
