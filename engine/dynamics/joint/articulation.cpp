#include "dynamics/joint/articulation.hpp"

#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

Matrix crossed(const Point& lever, const Matrix& rows) {
  return {cross(lever, rows[0]), cross(lever, rows[1]), cross(lever, rows[2])};
}

Matrix sum_of(const Matrix& u, const Matrix& v) { return {u[0] + v[0], u[1] + v[1], u[2] + v[2]}; }

/// Of each column.
Matrix moments_of(const Point& lever, const Matrix& m) {
  const auto column = [&](int i) { return cross(lever, {m[0][i], m[1][i], m[2][i]}); };
  return {column(0), column(1), column(2)};
}

double power(const Velocity& impulse, const Velocity& velocity) {
  return dot(impulse.linear, velocity.linear) + dot(impulse.angular, velocity.angular);
}

}  // namespace

Velocity Articulation::Inertia::operator*(const Velocity& change) const {
  return {times(linear, change.linear) + times(coupling, change.angular),
          transposed_times(coupling, change.linear) + times(angular, change.angular)};
}

void Articulation::Inertia::add(const Inertia& other, const Point& lever) {
  const Matrix moved = sum_of(other.coupling, crossed(lever, other.linear.rows()));
  const Matrix after = moments_of(lever, moved);
  const Matrix before = moments_of(lever, other.coupling);
  linear = linear + other.linear;
  coupling = sum_of(coupling, moved);
  angular = angular + other.angular +
            Symmetric::of([&](int i, int j) { return after[j][i] + before[i][j]; });
}

void Articulation::Inertia::add_point(const Symmetric& mass, const Point& lever) {
  const Matrix moved = crossed(lever, mass.rows());
  const Matrix moments = moments_of(lever, moved);
  linear = linear + mass;
  coupling = sum_of(coupling, moved);
  angular = angular + Symmetric::of([&](int i, int j) { return moments[j][i]; });
}

// Leaves are taken off one by one. What is left with no joint is the root of a floating tree.
bool Articulation::arrange(std::span<SolverBody> bodies, std::size_t free_count,
                           std::span<JointRows> joints) {
  if (joints.size() > free_count) return false;
  const auto ground = static_cast<std::uint32_t>(free_count);
  nodes_.assign(free_count + 1, {});
  for (std::uint32_t i = 0; i < joints.size(); ++i) {
    if (!joints[i].can_link()) return false;
    for (const std::uint32_t slot : joints[i].slots()) {
      Node& node = nodes_[std::min(slot, ground)];
      ++node.degree;
      node.joints ^= i;
    }
  }
  if (links_.size() <= free_count) links_.resize(free_count + 1);
  parents_.resize(free_count);
  count_ = 0;
  std::size_t linked = 0;
  for (std::uint32_t leaf = ground; leaf-- > 0;) {
    for (std::uint32_t slot = leaf;
         slot < ground && nodes_[slot].degree <= 1 && nodes_[slot].link == no_index;) {
      Node& node = nodes_[slot];
      node.link = static_cast<std::uint32_t>(count_++);
      Link& link = links_[node.link];
      link.body = &bodies[slot];
      link.joint = node.degree == 1 ? &joints[node.joints] : nullptr;
      link.is_ball = link.joint == nullptr || link.joint->type() == JointType::ball;
      if (link.joint == nullptr) {
        parents_[node.link] = ground;
        break;
      }
      ++linked;
      const auto [a, b] = link.joint->slots();
      link.sign = slot == b ? 1 : -1;
      slot = parents_[node.link] = std::min(slot == b ? a : b, ground);
      --nodes_[slot].degree;
      nodes_[slot].joints ^= node.joints;
    }
  }
  if (linked < joints.size()) return false;
  nodes_[ground].link = ground;
  for (std::size_t i = 0; i < count_; ++i) links_[i].parent = &links_[nodes_[parents_[i]].link];
  links_[ground] = {};
  anchors_ = bodies.subspan(free_count);
  return true;
}

/// Begins a half, with the body alone. Its parent must have begun.
void Articulation::Link::weigh(double duration) {
  if (joint == nullptr) {
    arm = lever = {};
  } else {
    const JointAxes& axes = joint->now();
    arm = sign > 0 ? axes.arm_b : axes.lever();
    lever = (sign > 0 ? axes.lever() : axes.arm_b) - parent->arm;
  }
  const double mass = body->body->mass.mass;
  const Point moment = mass * arm;
  const Point squares = product(moment, arm);
  inertia = {{{mass, mass, mass}, {}},
             {{{0, -moment.z, moment.y}, {moment.z, 0, -moment.x}, {-moment.y, moment.x, 0}}},
             body->inertia(duration) +
                 Symmetric{{squares.y + squares.z, squares.x + squares.z, squares.x + squares.y},
                           -Point{moment.y * arm.x, moment.z * arm.x, moment.z * arm.y}}};
  bias_impulse = impulse = {};
}

bool Articulation::Link::factor() {
  if (is_ball) {
    if (!turning.factor(inertia.angular, inertia.angular.diagonal)) return false;
    const Matrix& coupling = inertia.coupling;
    const Matrix solved{turning.solve(coupling[0]), turning.solve(coupling[1]),
                        turning.solve(coupling[2])};
    inertia.linear =
        inertia.linear - Symmetric::of([&](int i, int j) { return dot(coupling[i], solved[j]); });
    inertia.coupling = solved;
    parent->inertia.add_point(inertia.linear, lever);
    return true;
  }
  axis = joint->free_axis();
  axis_impulse = inertia * axis;
  const double pivot = power(axis_impulse, axis) + spring.firmness;
  const double size = greatest_coordinate(inertia.linear.diagonal) * squared(axis.linear) +
                      greatest_coordinate(inertia.angular.diagonal) * squared(axis.angular);
  if (!(pivot >= least_pivot_share * size)) return false;
  per_pivot = size > 0 ? 1 / pivot : 0;
  const Velocity share = per_pivot * axis_impulse;
  const auto square = [](const Point& u, const Point& v) {
    return Symmetric::of([&](int i, int j) { return u[i] * v[j]; });
  };
  inertia.linear = inertia.linear - square(axis_impulse.linear, share.linear);
  inertia.angular = inertia.angular - square(axis_impulse.angular, share.angular);
  for (int i = 0; i < 3; ++i)
    inertia.coupling[i] = inertia.coupling[i] - axis_impulse.linear[i] * share.angular;
  parent->inertia.add(inertia, lever);
  return true;
}

/// Its children must have passed theirs.
void Articulation::Link::pass_up() {
  Velocity passed;
  if (is_ball) {
    bias.angular = -turning.solve(bias_impulse.angular);
    bias_impulse.linear = bias_impulse.linear - times(inertia.coupling, bias_impulse.angular);
    passed.linear = bias_impulse.linear + times(inertia.linear, asked.linear);
    passed.angular = cross(lever, passed.linear);
  } else {
    // The spring would feel any of it that lay along the axis.
    asked = asked - power(asked, axis) * axis;
    const double rate =
        (sign * std::exchange(spring.impulse, 0) - power(bias_impulse, axis)) * per_pivot;
    bias = rate * axis;
    bias_impulse = bias_impulse + rate * axis_impulse;
    passed = bias_impulse + inertia * asked;
    passed.angular = passed.angular + cross(lever, passed.linear);
  }
  parent->bias_impulse = parent->bias_impulse + passed;
}

/// Its parent must have changed.
void Articulation::Link::pass_down() {
  Velocity carried{parent->change.at(lever) + asked.linear, parent->change.angular};
  if (is_ball) {
    if (joint == nullptr) {
      SymmetricFactor whole;
      whole.factor(inertia.linear, {});
      carried.linear = -whole.solve(bias_impulse.linear);
    }
    change = {carried.linear, bias.angular - transposed_times(inertia.coupling, carried.linear)};
    impulse.linear = impulse.linear + (bias_impulse.linear + times(inertia.linear, carried.linear));
  } else {
    carried.angular = carried.angular + asked.angular;
    const Velocity own = bias + (-per_pivot * power(axis_impulse, carried)) * axis;
    change = carried + own;
    impulse = impulse + (bias_impulse + inertia * carried);
  }
  bias_impulse = {};
  body->velocity = body->velocity + Velocity{change.at(-arm), change.angular};
}

bool Articulation::Link::is_drive_enough() const {
  return is_ball || spring.most_slip == infinity ||
         std::abs(power(joint->passing(&SolverBody::velocity), axis) - spring.target) <=
             spring.most_slip;
}

bool Articulation::factor() {
  links_[count_].inertia = {};
  links_[count_].bias_impulse = {};
  for (Link& link : links()) {
    if (!link.factor()) return false;
    link.pass_up();
  }
  return true;
}

bool Articulation::begin_first_half(const Point& gravity, double duration, double closing) {
  for (SolverBody& anchor : anchors_) {
    anchor.next = anchor.after(duration);
    anchor.expect_turn(duration);
  }
  for (Link& link : links()) link.body->expect_turn(duration);
  for (std::size_t i = count_; i-- > 0;) {
    Link& link = links_[i];
    SolverBody& body = *link.body;
    link.weigh(duration);
    body.begin_first_half(gravity, duration);
    link.asked = {};
    if (link.joint == nullptr) continue;
    JointRows& joint = *link.joint;
    link.asked =
        link.sign * ((1 / duration) * joint.expected_shortfall(duration, closing) +
                     joint.passing(&SolverBody::mean) - joint.passing(&SolverBody::velocity));
    if (!link.is_ball) link.spring = joint.spring(duration, true);
  }
  has_solved_ = false;
  return factor();
}

void Articulation::solve_positions() {
  if (has_solved_) {
    for (Link& link : links()) link.pass_up();
  }
  for (std::size_t i = count_; i-- > 0;) {
    links_[i].pass_down();
    links_[i].body->mean = links_[i].body->velocity;
  }
}

bool Articulation::look_ahead(double duration, double closing) {
  for (Link& link : links()) link.body->next = link.body->after(duration);
  bool is_whole = true;
  for (Link& link : links()) {
    if (link.joint == nullptr) continue;
    link.joint->look_ahead();
    const Velocity lack = link.joint->shortfall(closing);
    link.asked = (link.sign / duration) * lack;
    is_whole &= link.joint->is_slight(lack) && (has_solved_ || !link.joint->spins_fast(duration));
  }
  has_solved_ = true;
  return is_whole;
}

bool Articulation::tightens(double duration) {
  bool is_tauter = false;
  for (const Link& link : links()) {
    if (link.joint != nullptr)
      is_tauter |= link.joint->tightens(duration, (2 * link.sign / duration) * link.impulse.linear);
  }
  return is_tauter;
}

bool Articulation::stays_in_bounds() {
  return std::ranges::all_of(links(), [&](const Link& link) {
    return link.joint == nullptr || (link.joint->is_within_limits() && link.is_drive_enough());
  });
}

void Articulation::arrive(double duration) {
  for (SolverBody& anchor : anchors_) anchor.arrive();
  for (Link& link : links()) {
    link.body->arrive();
    if (link.joint != nullptr) link.joint->bear_first_half(link.sign * link.impulse, duration);
  }
}

bool Articulation::solve_velocities(const Point& gravity, double duration) {
  for (std::size_t i = count_; i-- > 0;) {
    Link& link = links_[i];
    SolverBody& body = *link.body;
    link.arrived = body.velocity;
    link.weigh(duration);
    body.accelerate(gravity, duration / 2);
    if (link.joint == nullptr) continue;
    link.asked = -link.sign * link.joint->passing(&SolverBody::velocity);
    if (!link.is_ball) link.spring = link.joint->spring(duration, false);
  }
  bool is_solved = factor();
  for (std::size_t i = count_; is_solved && i-- > 0;) {
    links_[i].pass_down();
    is_solved = links_[i].is_drive_enough();
  }
  for (Link& link : links()) {
    if (!is_solved) {
      link.body->velocity = link.arrived;
    } else if (link.joint != nullptr) {
      link.joint->bear_second_half(link.sign * link.impulse, duration);
    }
  }
  return is_solved;
}

}  // namespace graze::detail
