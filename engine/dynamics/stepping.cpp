// A step is a run of substeps. Each lasts no longer than every pair's contacts stay true, so
// nothing tunnels, and only the pairs that have used up their margin are looked at again.

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/public_types.hpp"
#include "dynamics/simulation.hpp"
#include "dynamics/solver/islands.hpp"

namespace graze::detail {
namespace {

// A step that needs more usual substeps than this is refused. Fast bodies may add as many, and
// then the step ends early: they lose time, rather than tunnel or never finish.
constexpr double most_substeps = 1 << 16;

class Stepper {
 public:
  Stepper(Simulation& simulation, double duration)
      : world_(simulation), duration_(duration), gravity_(to_point(simulation.options.gravity)) {
    for (auto& body : world_.bodies) {
      if (!body || !body->is_active) continue;
      body->measure_speed();
      check(*body);
    }
  }

  void run() {
    double left = duration_;
    for (double count = 0; left > 0 && count < 2 * most_substeps; ++count) left -= substep(left);
    report_events(world_);
    for (auto& body : world_.bodies) {
      if (body && body->is_active && body->type != BodyType::fixed) world_.show(*body);
    }
    fall_asleep(world_, islands_, duration_);
    for (auto& body : world_.bodies) {
      if (!body) continue;
      body->force = body->torque = {};
      body->was_placed = false;
    }
    world_.time += duration_;
  }

 private:
  /// Bounds that of every point, from gravity and the caller's forces.
  double acceleration_of(const RigidBody& body) const {
    if (!body.is_dynamic()) return 0;
    return std::max(length(gravity_), length(gravity_ + body.inverse_mass * body.force)) +
           length(times(body.inverse_inertia, body.torque)) * body.lever;
  }

  /// In a substep, a body falls by no more than a hundredth of its tolerance.
  double substeps_for(const RigidBody& body) const {
    return std::ceil(duration_ * std::sqrt(acceleration_of(body) / (0.011 * body.tolerance)));
  }

  void check(const RigidBody& body) {
    const double path = (body.speed + acceleration_of(body) * duration_) * duration_;
    const char* fault = nullptr;
    if (!(norm1(body.origin) + 64 * path <= max_coordinate)) {
      fault = "this step would take it out of range";
    } else if (substeps_for(body) > most_substeps) {
      fault = "the step is far too long for its size and the forces on it";
    }
    if (fault != nullptr) blame(body.name, &body, Error(ErrorCode::limit_exceeded, fault));
    admit(body);
  }

  void admit(const RigidBody& body) {
    usual_count_ = std::clamp(substeps_for(body), usual_count_, most_substeps);
  }

  /// The first of the equal parts of `left` that are no longer than `most`.
  static double part_of(double left, double most) {
    return left / std::max(std::ceil(left / most - 1e-6), 1.0);
  }

  /// Where nothing moves, the loads are already known, and longer substeps keep them just as well.
  bool is_calm(double usual) const {
    return std::ranges::all_of(world_.bodies, [&](const auto& body) {
      if (!body || !body->is_active) return true;
      return std::max(body->speed * usual, body->travel / 4) <= body->tolerance / 4096 &&
             body->travel <= body->lever && norm1(body->force) + norm1(body->torque) == 0;
    });
  }

  /// A body in flight strikes nothing yet, however fast it is.
  double struck_speed(double duration) const {
    double fastest = 0;
    for (const BodyPair* pair : close_) {
      if (pair->speed > fastest) fastest = std::max(fastest, pair->fastest_blow(duration));
    }
    return std::min(fastest, top_speed_ / 2);
  }

  double substep(double left) {
    const double usual = duration_ / usual_count_;
    double duration = part_of(left, is_calm(usual) ? 4 * usual : usual);
    while (prepare_pairs(duration)) {
    }
    double safe = duration;
    for (const BodyPair* pair : live_)
      safe = pair->safe_time(*world_.bodies[pair->a], *world_.bodies[pair->b], safe);
    duration = part_of(left, safe);

    islands_.build(world_.bodies, close_);
    const Substep substep{duration, usual, gravity_, struck_speed(duration)};
    const std::size_t grain = 1 + islands_.size() * 256 / (islands_.size() + 4 * close_.size() + 1);
    for_each_index(islands_.size(), grain,
                   [&](std::size_t i) { advance_island(islands_, i, world_.bodies, substep); });
    for (auto& body : world_.bodies) {
      if (body && body->type == BodyType::kinematic && body->is_moving())
        body->advance(body->velocity, body->velocity, duration);
    }
    return duration;
  }

  /// Keeps each body well within the padding that the pairs were listed for.
  void keep_pairs_listed(double duration) {
    const auto for_each_moving = [&](const auto& visit) {
      for (auto& body : world_.bodies) {
        if (body && body->is_active && body->type != BodyType::fixed)
          visit(*body, body->speed, std::isfinite(body->tolerance) ? body->tolerance : 0);
      }
    };
    top_speed_ = 0;
    for_each_moving([&](const RigidBody& body, double speed, double tolerance) {
      const double needed =
          body.transform.moved_since(body.listed, body.lever) + speed * duration + 6 * tolerance;
      const bool is_endless = body.radius > body.lever && body.is_moving();
      if (needed > body.padding || is_endless) world_.are_pairs_listed = false;
      top_speed_ = std::max(top_speed_, speed);
    });
    if (world_.are_pairs_listed) return;
    for_each_moving([&](RigidBody& body, double speed, double tolerance) {
      body.padding = std::min(12 * tolerance + 2 * speed * duration_, max_coordinate);
    });
    world_.list_pairs();
  }

  /// Returns whether it woke a body, whose own pairs are then still to do.
  bool prepare_pairs(double duration) {
    keep_pairs_listed(duration);
    Bodies& bodies = world_.bodies;
    live_.clear();
    close_.clear();
    stale_.clear();
    for (BodyPair& pair : world_.pairs) {
      if (!bodies[pair.a]->is_active && !bodies[pair.b]->is_active) continue;
      const RigidBody& a = *bodies[pair.a];
      const RigidBody& b = *bodies[pair.b];
      if (pair.is_stale(a, b, duration)) {
        stale_.push_back(&pair);
      } else if (pair.may_touch_within(duration)) {
        pair.follow(a, b, pair.reach(top_speed_ / 2, duration));
      } else {
        continue;
      }
      live_.push_back(&pair);
    }
    for_each_index(stale_.size(), 8, [&](std::size_t i) {
      BodyPair& pair = *stale_[i];
      pair.refresh(*bodies[pair.a], *bodies[pair.b], duration);
      pair.follow(*bodies[pair.a], *bodies[pair.b], pair.reach(top_speed_ / 2, duration));
    });

    bool woke = false;
    for (BodyPair* pair : live_) {
      RigidBody& a = *bodies[pair->a];
      RigidBody& b = *bodies[pair->b];
      if (pair->points.empty()) continue;
      const bool has_sleeper = (a.is_dynamic() && !a.is_active) || (b.is_dynamic() && !b.is_active);
      if (!has_sleeper) close_.push_back(pair);
      if (!has_sleeper || !pair->is_close(duration)) continue;
      RigidBody& sleeper = a.is_dynamic() && !a.is_active ? a : b;
      world_.wake(sleeper);
      admit(sleeper);
      woke = true;
    }
    return woke;
  }

  Simulation& world_;
  double duration_;
  Point gravity_;
  double usual_count_ = world_.options.substeps;
  double top_speed_ = 0;
  std::vector<BodyPair*> live_, stale_, close_;
  Islands islands_;
};

}  // namespace

void step(Simulation& simulation, double duration) {
  if (!(duration > 0 && duration <= max_coordinate))
    throw Error(ErrorCode::invalid_argument, "the step's duration is not positive and finite");
  Stepper(simulation, duration).run();
}

}  // namespace graze::detail
