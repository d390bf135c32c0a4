#include "dynamics/contact/contact_rows.hpp"

#include "base/public_types.hpp"
#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// A point that did not press joins the lowest of its patch if it would within this share of a
// substep. A wheel would brake on any that lie further ahead.
constexpr double imminent = 1.0 / 128;

}  // namespace

bool ContactRows::is_moving(double duration) const {
  return pair_.speed * duration > tuning::near * pair_.tolerance;
}

/// At rest, gaps that differ by less are level. Which of such points touch would be a long search
/// among rounding errors.
double ContactRows::level_gap(double duration) const {
  return is_moving(duration) ? 0 : tuning::touching * pair_.tolerance;
}

void ContactRows::add_tension() {
  for (const ManifoldPoint& point : pair_.points) {
    if (point.load.normal == 0) continue;
    const Point force = point.load.normal * point.normal;
    a_.add_tension(-force, point.arm_a);
    b_.add_tension(force, point.arm_b);
  }
}

void ContactRows::begin(Problem& problem) {
  problem.begin_block(pair_.slot_a, pair_.slot_b, pair_.tolerance, pair_.speed, pair_.is_kinematic);
  for (ManifoldPoint& point : pair_.points) point.row = no_index;
}

Row& ContactRows::add_normal(Problem& problem, ManifoldPoint& point, double target,
                             double impulse) {
  point.row = problem.row_count();
  point.form = ManifoldPoint::Form::bare;
  Row& row = problem.add_row(normal_axis(point), target, impulse);
  row.low = 0;
  return row;
}

Point ContactRows::belt_slip() const {
  const auto belt_of = [](const SolverBody& body) {
    return body.now.whole().turn.applied_to(to_point(body.body->options.surface_velocity));
  };
  return pair_.has_belt ? belt_of(a_) - belt_of(b_) : Point{};
}

/// A point's normal, and its friction, which works towards `slip`.
void ContactRows::add_point(Problem& problem, ManifoldPoint& point, const Normal& normal,
                            const Load& impulse, Point slip) {
  const ContactMaterial& material = pair_.material;
  if (material.friction == 0 || material.rolling_friction + material.spinning_friction > 0) {
    Row& row = add_normal(problem, point, normal.target, impulse.normal);
    row.softness = normal.softness;
    row.low = normal.least_load;
    return add_friction(problem, point, impulse, slip);
  }
  if (pair_.has_belt) slip = slip + belt_slip();
  const auto [u, v] = tangents(point.normal);
  point.form = ManifoldPoint::Form::point;
  point.row =
      problem.add_contact({point.arm_a,
                           point.arm_b,
                           {point.normal, u, v},
                           {normal.target, dot(u, slip), dot(v, slip)},
                           {impulse.normal, dot(u, impulse.friction), dot(v, impulse.friction)},
                           material.friction,
                           normal.least_load,
                           normal.softness});
}

void ContactRows::add_friction(Problem& problem, ManifoldPoint& point, const Load& impulse,
                               Point slip) {
  point.form = ManifoldPoint::Form::rows;
  const ContactMaterial& material = pair_.material;
  const auto across = tangents(point.normal);
  const auto bound = [&](std::uint16_t size, double coefficient) {
    problem.bound_together(size, coefficient,
                           static_cast<std::uint16_t>(problem.row_count() - size - point.row));
  };
  if (material.friction > 0) {
    slip = slip + belt_slip();
    for (const Point& tangent : across) {
      problem.add_row(Axis::along(tangent, point.arm_a, point.arm_b), dot(tangent, slip),
                      dot(tangent, impulse.friction));
    }
    bound(2, material.friction);
  }
  // A rate of turning is measured as a speed at the rim of the smaller body.
  const double rim = b_.body->radius;
  const auto add_turning = [&](const Point& about) {
    problem.add_row(Axis::about(rim * about), 0, dot(about, impulse.torque) / rim);
  };
  if (material.rolling_friction > 0 && rim > 0) {
    for (const Point& tangent : across) add_turning(tangent);
    bound(2, material.rolling_friction / rim);
  }
  if (material.spinning_friction > 0 && rim > 0) {
    add_turning(point.normal);
    bound(1, material.spinning_friction / rim);
  }
}

bool ContactRows::store(const Problem& problem) {
  const ContactMaterial& material = pair_.material;
  const double rim = b_.body->radius;
  bool presses = false;
  for (ManifoldPoint& point : pair_.points) {
    point.impulse = {};
    if (point.row == no_index) continue;
    if (point.form == ManifoldPoint::Form::point) {
      const PointRows& rows = problem.point(point.row);
      if (!(rows.impulses.x > 0)) continue;
      presses = true;
      point.impulse.normal = rows.impulses.x;
      point.impulse.friction = rows.impulses.y * rows.axes[1] + rows.impulses.z * rows.axes[2];
      continue;
    }
    if (!(problem.impulse(point.row) > 0)) continue;
    presses = true;
    std::uint32_t row = point.row;
    point.impulse.normal = problem.impulse(row++);
    if (point.form == ManifoldPoint::Form::bare) continue;
    const auto across = tangents(point.normal);
    const auto take_two = [&] {
      row += 2;
      return problem.impulse(row - 2) * across[0] + problem.impulse(row - 1) * across[1];
    };
    if (material.friction > 0) point.impulse.friction = take_two();
    if (material.rolling_friction > 0 && rim > 0) point.impulse.torque = rim * take_two();
    if (material.spinning_friction > 0 && rim > 0)
      point.impulse.torque = point.impulse.torque + (rim * problem.impulse(row)) * point.normal;
  }
  return presses;
}

/// The points that touch share the pair's stiffness.
void ContactRows::add_springs(Problem& problem, double duration, bool is_first_half) {
  const auto gap_of = [&](const ManifoldPoint& point) {
    // A spring that is not resolved must also catch what lands within the substep.
    return is_first_half ? std::min(point.gap, pair_.gap_at_next(point, a_, b_)) : point.gap;
  };
  const auto touches = [&](const ManifoldPoint& point) { return gap_of(point) <= 0; };
  const double count = static_cast<double>(std::ranges::count_if(pair_.points, touches));
  for (ManifoldPoint& point : pair_.points) {
    if (!touches(point)) continue;
    const Axis axis = normal_axis(point);
    const SpringRow spring(
        *pair_.material.stiffness / count, point.gap <= 0 ? pair_.material.damping / count : 0,
        -point.gap, 0, is_first_half ? 0 : axis.rate(a_.mean, b_.mean),
        count * (a_.weight_of(axis.angular_a) + b_.weight_of(axis.angular_b)), duration);
    const Load warm = (duration / 2) * point.load;
    add_point(problem, point, {spring.target, spring.softness}, warm);
  }
}

void ContactRows::add_for_positions(Problem& problem, double duration, double lift,
                                    bool is_passive) {
  begin(problem);
  if (pair_.material.stiffness) return add_springs(problem, duration, true);
  const double near = tuning::near * pair_.tolerance;
  const bool slides = is_moving(duration);
  lift = !is_passive && is_shallow() && is_too_deep() ? lift * pair_.tolerance : 0;
  const double turn = duration * (norm1(a_.mean.angular) + norm1(b_.mean.angular));
  const bool turns = !is_passive && turn * b_.body->radius > tuning::touching * pair_.tolerance;
  for_each_patch(pair_.points, [&](std::span<ManifoldPoint> patch) {
    double least = infinity;
    Load mean;
    for (const ManifoldPoint& point : patch) {
      least = std::min(least, point.gap);
      mean = mean + (1.0 / static_cast<double>(patch.size())) * point.load;
    }
    // One floor for all keeps the patch flat. A claim must close wholly, or a skin would block a
    // slot.
    const double rest = mean.normal > 0 || pair_.is_thin ? skin() : 0;
    const double floor = std::min(least + lift, rest);
    const auto touches = [&](const ManifoldPoint& point) {
      return point.gap <= floor + tuning::touching * pair_.tolerance;
    };
    // Rigid faces may share their load in many ways, and once they slide, friction tells those
    // apart. Real ones share it evenly.
    const bool is_evened = slides && std::ranges::all_of(patch, touches);
    for (ManifoldPoint& point : patch) {
      point.is_new = false;
      const double end = std::abs(point.gap - floor) <= level_gap(duration) ? point.gap : floor;
      const double target = is_passive ? (end - point.gap) / duration
                                       : normal_axis(point).rate(a_.mean, b_.mean) +
                                             (end - pair_.gap_at_next(point, a_, b_)) / duration;
      const Load warm =
          (lag() + duration / 2) * (is_evened ? 0.5 * (point.load + mean) : point.load);
      if (warm.normal > 0 || point.gap <= near) {
        add_point(problem, point, {target}, warm,
                  turns ? -pair_.hidden_slip(point, a_, b_, duration) : Point{});
      } else {
        add_normal(problem, point, target, 0);
      }
    }
  });
}

double ContactRows::lasting_load() const {
  // The loads within a wedge cancel each other only at the places that they were found for.
  if (pair_.is_wedged()) return 0;
  return tuning::leeway * std::min(pair_.load, pair_.earlier_load);
}

double ContactRows::pressed() const {
  double sum = 0;
  for (const ManifoldPoint& point : pair_.points) sum += point.impulse.normal;
  return sum;
}

bool ContactRows::kicks_hard(double duration) const {
  const double weight = std::max(a_.roots.linear, b_.roots.linear);
  const double most = tuning::stride * pair_.tolerance / (weight * weight * duration);
  return !leaps() && lasting_load() * duration / 2 > most && pressed() > most;
}

bool ContactRows::jolts_joint(double duration) const {
  if (pair_.material.stiffness || (!a_.is_jointed && !b_.is_jointed)) return false;
  const double weight = a_.roots.linear * a_.roots.linear + b_.roots.linear * b_.roots.linear;
  return (pressed() - lasting_load() * (lag() + duration / 2)) * weight * duration >
         tuning::touching * pair_.tolerance;
}

// With the second half this is the trapezoidal rule, which keeps the energy of a body that rolls or
// swings. A blow or a claim has no part in it: the load must have lasted for two substeps.
void ContactRows::kick(double duration, Kick part) {
  const bool is_jointed = a_.is_jointed || b_.is_jointed;
  double pressed = 0;
  double loaded = 0;
  for (const ManifoldPoint& point : pair_.points) {
    pressed += point.impulse.normal;
    loaded += point.load.normal;
  }
  const bool is_whole = part == Kick::whole || pair_.material.stiffness;
  const double lasting = part == Kick::none ? 0 : lasting_load();
  const double kicked = is_whole ? pressed : std::min(pressed, lasting * duration / 2);
  // The second half starts from this impulse, with what the last load had beyond the kick.
  const bool falls_short = !is_whole && tuning::leeway * kicked < loaded * duration / 2;
  const double unspent = falls_short ? duration / 2 - kicked / loaded : 0;
  for (ManifoldPoint& point : pair_.points) {
    const Load more = unspent * point.load;
    if (is_whole || is_jointed) point.load = (2 / duration) * point.impulse;
    if (point.impulse.normal > 0) point.impulse = point.impulse + more;
  }
  if (is_whole || is_jointed) loaded = 2 * pressed / duration;
  pair_.first_share = loaded > 0 ? kicked / loaded : 0;
  pair_.rolling.work = pair_.rolling.impulse = 0;
  pair_.rolling.pivot = {};
  Point moment = std::exchange(pair_.rolling.correction, {});
  // Against a body that has turned back, the correction would do the opposite work.
  if (dot(b_.mean.angular - a_.mean.angular, pair_.rolling.spin) <= squared(pair_.rolling.spin) / 2)
    moment = {};
  if (pair_.first_share == 0) return;
  Point force{};
  for (const ManifoldPoint& point : pair_.points) {
    if (point.load.normal == 0) continue;
    const Load impulse = pair_.first_share * point.load;
    pair_.touch.add(point, b_.now.center, impulse);
    pair_.rolling.work += impulse.normal * normal_axis(point).rate(a_.mean, b_.mean);
    pair_.rolling.impulse += impulse.normal;
    pair_.rolling.pivot = pair_.rolling.pivot + impulse.normal * point.arm_b;
    const Point push = impulse.force(point.normal);
    force = force + push;
    moment = moment + (cross(point.arm_b, push) + impulse.torque);
  }
  a_.kick(-force, -(moment + cross(b_.now.center - a_.now.center, force)));
  b_.kick(force, moment);
}

void ContactRows::leap(double duration) {
  const double per_time = 1 / (lag() + duration / 2);
  pair_.rolling = {.gap = pair_.least_gap};
  pair_.earlier_load = std::exchange(pair_.load, 0);
  for (ManifoldPoint& point : pair_.points) {
    point.load = per_time * point.impulse;
    if (point.impulse.normal == 0) continue;
    pair_.load += point.load.normal;
    a_.is_loaded = b_.is_loaded = true;
    pair_.touch.add(point, b_.now.center, std::exchange(point.impulse, {}));
  }
}

void ContactRows::add_for_velocities(Problem& problem, double duration, double bounce_speed) {
  begin(problem);
  if (pair_.material.stiffness) return add_springs(problem, duration, false);
  const double tolerance = pair_.tolerance;
  bool has_rows = false;
  for_each_patch(pair_.points, [&](std::span<ManifoldPoint> patch) {
    double least = infinity;
    bool pressed = false;
    for (const ManifoldPoint& point : patch) {
      least = std::min(least, point.gap);
      pressed |= point.impulse.normal > 0;
    }
    if (least > skin() + (pressed ? tuning::harmless : tuning::touching) * tolerance) return;
    for (ManifoldPoint& point : patch) {
      const double above = point.impulse.normal > 0 && !point.is_new
                               ? 0
                               : std::max(point.gap - least - level_gap(duration), 0.0);
      const double free_speed = above / (imminent * duration);
      if (point.gap > least + tuning::harmless * tolerance ||
          free_speed > pair_.speed + tolerance / duration)
        continue;
      if (pair_.is_bouncy() && point.load.normal == 0 && approach(point) > bounce_speed) continue;
      add_point(problem, point, {-free_speed}, point.impulse);
      has_rows = true;
    }
  });
  if (!has_rows && pair_.is_loaded() && !pair_.is_bouncy()) add_closing_bounds(problem, duration);
}

/// A light gear under a heavy load may lose its tooth for an instant. Left free, it would reach a
/// speed for which it has no room.
void ContactRows::add_closing_bounds(Problem& problem, double duration) {
  for (ManifoldPoint& point : pair_.points) {
    const double closing = std::max(-normal_axis(point).rate(a_.mean, b_.mean), 0.0);
    add_normal(problem, point, -(closing + 2 * point.gap / duration), 0);
  }
}

void ContactRows::finish(double duration) {
  correct_rolling(duration);
  pair_.rolling.gap = pair_.least_gap;
  pair_.earlier_load = pair_.load;
  pair_.load = 0;
  const double time = lag() + duration;
  for (ManifoldPoint& point : pair_.points) {
    const Load whole = point.impulse + pair_.first_share * point.load;
    pair_.load += whole.normal / time;
    point.load = {};
    if (point.impulse.normal == 0) continue;
    pair_.touch.add(point, b_.now.center, point.impulse);
    point.load = (1 / time) * whole;
    point.impulse = {};
    a_.is_loaded = b_.is_loaded = true;
  }
  pair_.first_share = 0;
  const auto [less, more] = std::minmax(pair_.load, pair_.earlier_load);
  if (pair_.is_round() ? more > tuning::leeway * less : pair_.is_loaded())
    a_.is_struck = b_.is_struck = true;
}

bool ContactRows::strikes_at(const ManifoldPoint& point, double duration,
                             double bounce_speed) const {
  if (point.gap > tuning::harmless * pair_.tolerance) return false;
  const double speed = approach(point);
  return speed > bounce_speed && speed * duration > point.gap;
}

bool ContactRows::strikes(double duration, double bounce_speed) const {
  return pair_.is_bouncy() && std::ranges::any_of(pair_.points, [&](const ManifoldPoint& point) {
           return strikes_at(point, duration, bounce_speed);
         });
}

double ContactRows::time_to_strike(double duration, double bounce_speed) const {
  double time = duration;
  for (const ManifoldPoint& point : pair_.points) {
    if (point.gap <= tuning::harmless * pair_.tolerance) continue;
    const double end = pair_.gap_at_next(point, a_, b_);
    const double speed = (point.gap - end) / duration;
    if (end < 0 && speed > bounce_speed / 2)
      time = std::min(time, (point.gap - tuning::near * pair_.tolerance) / speed);
  }
  return time;
}

void ContactRows::add_for_impact(Problem& problem, double duration, double bounce_speed,
                                 bool rebounds) {
  if (pair_.material.stiffness) return;
  begin(problem);
  for (ManifoldPoint& point : pair_.points) {
    // A bouncy point that does not yet approach waits its turn, and so a blow travels along a row.
    const bool takes_part = pair_.is_bouncy() ? strikes_at(point, duration, bounce_speed)
                                              : point.gap <= tuning::near * pair_.tolerance;
    if (!takes_part) continue;
    const double given_back = rebounds ? pair_.material.restitution * point.impulse.normal : 0;
    add_point(problem, point, {.least_load = given_back}, {given_back});
  }
}

void ContactRows::record_impact() {
  for (const ManifoldPoint& point : pair_.points) {
    if (point.impulse.normal > 0) pair_.touch.add(point, b_.now.center, point.impulse);
  }
}

bool ContactRows::is_too_deep() const {
  if (pair_.material.stiffness) return false;
  if (pair_.is_wedged()) return pair_.least_gap < -tuning::harmless * pair_.tolerance;
  const double least = pair_.is_loaded() || pair_.is_thin ? skin() / 2 : 0;
  return pair_.least_gap < least - tuning::touching * pair_.tolerance;
}

void ContactRows::add_for_easing(Problem& problem, double most) {
  if (pair_.material.stiffness || pair_.least_gap > tuning::margin * pair_.tolerance) return;
  begin(problem);
  const bool is_eased = is_too_deep();
  // A deep overlap is undone as a whole, and so does not turn the body.
  const double deepest = std::min(pair_.least_gap + most, skin());
  for (ManifoldPoint& point : pair_.points) {
    const double target = is_eased ? deepest - point.gap : std::min(skin() - point.gap, 0.0);
    add_normal(problem, point, target, 0);
  }
}

}  // namespace graze::detail
