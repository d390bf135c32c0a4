// How fast a joint and its tension swing its bodies, and what keeps that within a substep.

#include "dynamics/joint/joint_rows.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// The damping of a heavy bob's swing, on a rope of light beads, is then about 2% a second.
constexpr double most_sway_substeps = 8;

}  // namespace

bool JointRows::spins_fast(double duration) const {
  return joint_->type == JointType::hinge && !is_broken_ &&
         std::abs(now().position.axis.rate(a_->mean, b_->mean)) * duration > tuning::turn / 4;
}

double JointRows::safe_time(double duration, double turn) const {
  if (is_broken_) return duration;
  const double square_spin = std::max(squared(a_->mean.angular), squared(b_->mean.angular));
  if (joint_->type != JointType::distance && square_spin * duration * duration <= turn * turn)
    return duration;
  double rate = std::sqrt(square_spin);
  if (joint_->type == JointType::distance && now().position.value > tolerance_) {
    const double distance = now().position.value;
    const Point passing = b_->mean.at(now().arm_b) - a_->mean.at(now().arm_a);
    rate = std::max(rate, length(cross(passing, now().position.axis.linear)) / (distance + size_));
    // Shorter substeps keep the damping of its sway slight.
    const double square = sway_stiffness(force_) * weight();
    if (square * duration * duration > 1)
      duration = std::min(std::max(1 / std::sqrt(square), step_ / most_sway_substeps), duration);
  }
  return rate * duration > turn ? turn / rate : duration;
}

/// A body that turns about its centre must also drag the anchor along. Where that is hard, as for
/// the bob of a pendulum, only this share of the tension acts on its own inertia.
double JointRows::swinging_share(std::size_t side) const {
  const SolverBody& own = side == 0 ? *a_ : *b_;
  const SolverBody& other = side == 0 ? *b_ : *a_;
  if (!own.is_free || joint_->type == JointType::distance) return 1;
  double mobility = own.body->inverse_mass + other.roots.linear * other.roots.linear;
  if (other.is_free && joint_->is_angular())
    mobility += squared(side == 0 ? now().arm_b : now().arm_a) *
                greatest_coordinate(other.body->inverse_moments);
  // The other body may swing as well, and so counts by half.
  const double dragging =
      squared(side == 0 ? now().arm_a : now().arm_b) * own.body->inverse_moments.y / 2;
  return mobility / (mobility + dragging);
}

void JointRows::add_tension() const {
  if (is_broken_) return;
  a_->add_tension(-swinging_share(0) * force_, now().arm_a);
  b_->add_tension(swinging_share(1) * force_, now().arm_b);
}

/// The force with which a taut rope pulls its ends back into line, for each length that they sway.
double JointRows::sway_stiffness(const Point& force) const {
  if (joint_->type != JointType::distance || is_broken_) return 0;
  return std::max(-dot(force, now().position.axis.linear), 0.0) /
         std::max(now().position.value, tolerance_);
}

/// Where a light body would sway faster than the substep, that spring is taken at the substep's
/// end, which makes it a damper. In a row of beads, four times one rope's stiffness may act on
/// each.
void JointRows::add_sway(Problem& problem, double duration) {
  const double stiffness = 4 * sway_stiffness(force_);
  const double ratio = stiffness * weight() * duration * duration;
  if (!(ratio > 1)) return;
  const double damping = stiffness * duration * (1 - 1 / ratio);
  for (std::size_t i = 0; i < 2; ++i)
    add_constraint(problem, first_sway + i, now().sway_axis(i), 0, 0).softness =
        2 / (duration * damping);
}

bool JointRows::snaps_taut(double duration) const {
  if (now().is_pinned()) return false;
  const double force = 2 * impulses_[upper_limit] / duration;
  return force > tuning::boldness * tuning::boldness * forces_[upper_limit] &&
         sway_stiffness(-force * now().position.axis.linear) * weight() * duration * duration > 1;
}

bool JointRows::tightens(double duration, const Point& force) {
  const auto outgrows = [&](const SolverBody& body, const Point& arm, std::size_t side) {
    if (!body.is_free) return false;
    const double pull = dot(force, arm);
    if (!(pull > tuning::leeway * std::max(dot(force_, arm), 0.0))) return false;
    const double rate = pull * duration * duration;
    if (!(rate * body.body->inverse_moments.x > 1)) return false;
    // A link has two ends, and no pull turns it about its arm.
    const double mobility =
        std::min(body.body->inverse_moments.x,
                 body.body->trace_over_inertia(body.now, Symmetric::across(1, arm)));
    return swinging_share(side) * rate * mobility > 1;
  };
  const double sway = sway_stiffness(force);
  const bool sways = sway > 0 && sway > tuning::leeway * sway_stiffness(force_) &&
                     sway * weight() * duration * duration > 1;
  if (!sways && !outgrows(*a_, -now().arm_a, 0) && !outgrows(*b_, now().arm_b, 1)) return false;
  force_ = force;
  return true;
}

}  // namespace graze::detail
