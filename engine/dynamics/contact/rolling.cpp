// A faceted body passes from edge to edge within a substep, which the trapezoidal rule does not
// see. A torque makes the work of its load equal the load times the change of the gap, as a
// discrete gradient does (Gonzalez, 1996). Otherwise a slow wheel would lock on to the rate of the
// steps.

#include "dynamics/contact/contact_rows.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// Of the work that a load took. The edges' impacts do take some, and the correction's own errors
// would speed a wheel up if all came back.
constexpr double returned_share = 0.875;

}  // namespace

Point ContactRows::rolling_spin() const {
  const Point spin = b_.mean.angular - a_.mean.angular;
  return spin - dot(spin, pair_.points[0].normal) * pair_.points[0].normal;
}

void ContactRows::correct_rolling(double duration) {
  if (!pair_.may_roll() || pair_.is_round() || pair_.material.stiffness) return;
  const Point spin = rolling_spin();
  const double turned = length(spin) * duration * b_.body->lever;
  if (turned <= tuning::touching * pair_.tolerance) return;
  double impulse = 0;
  double work = 0;
  Point pivot{};
  for (const ManifoldPoint& point : pair_.points) {
    impulse += point.impulse.normal;
    pivot = pivot + point.impulse.normal * point.arm_b;
    work += point.impulse.normal * normal_axis(point).rate(a_.mean, b_.mean);
  }
  if (impulse == 0 || !pair_.is_loaded()) return;
  BodyPair::Rolling& first = pair_.rolling;
  const double load =
      std::min({pair_.load, pair_.earlier_load, (first.impulse + impulse) / duration});
  double excess = first.work + (load * duration - first.impulse) * work / impulse -
                  load * (pair_.least_gap - first.gap);
  if (excess < 0) excess *= returned_share;
  // A corner that was found late has sunk in, and will be eased out for nothing.
  const double sunk = std::clamp(std::min(first.gap, skin()) - pair_.least_gap, 0.0, turned);
  // The load has also passed from one edge to the next, as under a block that rocks. A torque that
  // took much of the spin would do other work than was meant.
  const double leap = first.impulse > 0
                          ? std::abs(dot(pivot / impulse - first.pivot / first.impulse,
                                         cross(normalised(spin), pair_.points[0].normal)))
                          : 0;
  const Point axis = normalised(spin);
  const double mass = std::max(a_.is_free ? a_.body->mass.mass : 0, b_.body->mass.mass);
  const double inertia =
      std::min({mass * b_.body->lever * b_.body->lever / 4, 1 / length(a_.roots.turned_by(axis)),
                1 / length(b_.roots.turned_by(axis))});
  const double most = std::min(load * (duration * (2 * turned + leap) + sunk / length(spin)),
                               inertia * length(spin));
  first.spin = spin;
  first.correction = -std::clamp(excess / length(spin), -most, most) * axis;
}

}  // namespace graze::detail
