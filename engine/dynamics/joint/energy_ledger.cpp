#include "dynamics/joint/energy_ledger.hpp"

#include "dynamics/tuning.hpp"

namespace graze::detail {
namespace {

// Of the kinetic energy at its recent peak: the error that comes and goes with each swing.
constexpr double ripple = tuning::turn * tuning::turn / 4;
// That peak is forgotten over so many steps.
constexpr double steps_of_peak = 256;
// Of the energy of the inner motion: the most that one substep changes.
constexpr double most_change = 1.0 / 8;

}  // namespace

void EnergyLedger::open(std::span<SolverBody> bodies, std::span<const JointRows> joints,
                        const Point& gravity) {
  open_.clear();
  if (joints.empty()) return;
  bodies_ = bodies;
  gravity_ = gravity;
  const auto count = static_cast<std::uint32_t>(bodies.size());
  sets_.reset(count);
  for (const JointRows& joint : joints) {
    // A gear may drive one mechanism by another.
    if (joint.is_following()) return;
    if (const auto [a, b] = joint.slots(); std::max(a, b) < count) sets_.join(a, b);
  }
  firsts_.resize(count);
  mechanisms_.resize(std::max<std::size_t>(mechanisms_.size(), count));
  for (std::uint32_t slot = 0; slot < count; ++slot) {
    SolverBody& body = bodies[slot];
    Mechanism& own = mechanisms_[firsts_[slot] = sets_.least(slot)];
    if (firsts_[slot] == slot) {
      own = {.is_closed = body.is_jointed};
      if (body.is_jointed) open_.push_back(slot);
    }
    own.is_closed &= !body.is_forced;
    own.is_lossless &= body.is_plain;
    own.is_known &= std::exchange(body.drift.is_known, false);
  }
  for (const JointRows& joint : joints) {
    const auto [a, b] = joint.slots();
    if (std::min(a, b) >= count) continue;
    Mechanism& own = mechanisms_[firsts_[std::min(a, b)]];
    own.is_closed &= joint.is_passive();
    own.is_lossless &= joint.is_lossless();
    if (std::max(a, b) < count) continue;
    ++own.anchors;
    own.anchor = &joint;
  }
  std::erase_if(open_, [&](std::uint32_t first) { return !mechanisms_[first].is_closed; });
  measure(false);
}

void EnergyLedger::measure(bool has_moved) {
  if (open_.empty()) return;
  for (const std::uint32_t first : open_) {
    Mechanism& own = mechanisms_[first];
    own.last_energy = std::exchange(own.energy, 0);
    own.kinetic = 0;
  }
  for (std::size_t slot = 0; slot < bodies_.size(); ++slot) {
    SolverBody& body = bodies_[slot];
    Mechanism& own = mechanisms_[firsts_[slot]];
    if (!own.is_closed) continue;
    const double kinetic = body.body->kinetic_energy(body.now, body.start);
    own.kinetic += kinetic;
    own.energy += kinetic - body.body->mass.mass * dot(gravity_, body.now.center);
    body.drift.is_known = has_moved;
    own.is_closed = !body.is_loaded && body.lag == 0;
  }
}

void EnergyLedger::balance(double share_of_step, bool is_smooth) {
  measure(true);
  for (const std::uint32_t first : open_) {
    Mechanism& own = mechanisms_[first];
    EnergyDrift& drift = bodies_[first].drift;
    if (!own.is_closed) {
      drift = {};
      continue;
    }
    if (std::exchange(own.is_known, true) && is_smooth)
      drift.surplus += own.energy - own.last_energy;
    if (!own.is_lossless) drift.surplus = std::max(drift.surplus, 0.0);
    drift.peak = std::max(own.kinetic, drift.peak * (1 - share_of_step / steps_of_peak));
    const double usual = ripple * drift.peak;
    if (std::abs(drift.surplus) <= usual) continue;
    const double drained = drain(first, drift.surplus - std::copysign(usual, drift.surplus));
    drift.surplus -= drained;
    own.energy -= drained;
  }
}

/// Takes up to this energy, and returns how much it took.
double EnergyLedger::drain(std::uint32_t first, double energy) {
  const Mechanism& own = mechanisms_[first];
  const auto for_each_body = [&](const auto& visit) {
    for (std::size_t slot = first; slot < bodies_.size(); ++slot) {
      if (firsts_[slot] == first) visit(bodies_[slot], bodies_[slot].body->mass.mass);
    }
  };
  // The rigid motion that has its momenta, as far as its anchors leave it any.
  Velocity rigid;
  Point origin = bodies_[first].now.center;
  const std::optional<Point> pivot = own.anchors == 1 ? own.anchor->pivot() : std::nullopt;
  if (own.anchors == 0) {
    double whole = 0;
    Point moment{};
    for_each_body([&](const SolverBody& body, double mass) {
      whole += mass;
      moment = moment + mass * (body.now.center - origin);
      rigid.linear = rigid.linear + mass * body.start.linear;
    });
    origin = origin + moment / whole;
    rigid.linear = rigid.linear / whole;
  }
  if (own.anchors == 0 || pivot) {
    origin = pivot.value_or(origin);
    Symmetric inertia{};
    Point momentum{};
    for_each_body([&](const SolverBody& body, double mass) {
      const Point arm = body.now.center - origin;
      inertia = inertia + body.body->inertia_at(body.now) +
                (Symmetric::uniform(mass * squared(arm)) - Symmetric::square(mass, arm));
      momentum = momentum + body.body->momentum_of(body.now, body.start.angular) +
                 mass * cross(arm, body.start.linear - rigid.linear);
    });
    SymmetricFactor factor{};
    if (!factor.factor(inertia, inertia.diagonal)) return 0;
    rigid.angular = factor.solve(momentum);
  }
  const auto inner_motion = [&](const SolverBody& body) {
    return body.start - Velocity{rigid.at(body.now.center - origin), rigid.angular};
  };
  double inner = 0;
  for_each_body([&](const SolverBody& body, double /*mass*/) {
    inner += body.body->kinetic_energy(body.now, inner_motion(body));
  });
  if (!(inner > epsilon * own.kinetic)) return 0;
  const double share = std::clamp(energy / inner, -most_change, most_change);
  const double change = std::sqrt(1 - share) - 1;
  for_each_body([&](SolverBody& body, double /*mass*/) {
    body.start = body.start + change * inner_motion(body);
  });
  return share * inner;
}

}  // namespace graze::detail
