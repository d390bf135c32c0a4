// A step is a run of substeps. Each lasts no longer than every pair's contacts stay true, so
// nothing tunnels, and only the pairs that have used up their margin are looked at again.

#include <algorithm>
#include <cmath>

#include "dynamics/simulation.hpp"
#include "dynamics/solver.hpp"
#include "geometry/placement.hpp"
#include "hierarchy/parallel.hpp"

namespace graze::detail {
namespace {

// A step that needs more usual substeps than this is refused. Fast bodies may add as many, and
// then the step ends early: they lose time, rather than tunnel or never finish.
constexpr double most_substeps = 1 << 16;

class Stepper {
 public:
  Stepper(Simulation& simulation, double duration)
      : world_(simulation), duration_(duration), gravity_(to_point(simulation.options.gravity)) {
    for (const auto& body : world_.bodies) {
      if (body && body->is_active) check(*body);
    }
  }

  void run() {
    double left = duration_;
    for (double count = 0; left > 0 && count < 2 * most_substeps; ++count) left -= substep(left);
    report_events();
    settle();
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
    const double path = (body.speed() + acceleration_of(body) * duration_) * duration_;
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

  double substep(double left) {
    const double usual = duration_ / usual_count_;
    double duration = part_of(left, usual);
    while (prepare_pairs(duration)) {
    }
    double safe = duration;
    for (const BodyPair* pair : live_)
      safe = pair->safe_time(*world_.bodies[pair->a], *world_.bodies[pair->b], safe);
    duration = part_of(left, safe);

    islands_.build(world_.bodies, close_);
    const Substep substep{duration, usual, gravity_};
    const std::size_t grain = 1 + islands_.size() * 256 / (islands_.size() + 4 * close_.size() + 1);
    for_each_index(islands_.size(), grain,
                   [&](std::size_t i) { advance_island(islands_, i, world_.bodies, substep); });
    for (auto& body : world_.bodies) {
      if (body && body->type == BodyType::kinematic && is_moving(*body))
        body->advance(body->velocity, body->velocity, duration);
    }
    return duration;
  }

  static bool is_moving(const RigidBody& body) {
    return norm1(body.velocity.linear) + norm1(body.velocity.angular) > 0;
  }

  /// Keeps each body well within the padding that the pairs were listed for.
  void keep_pairs_listed(double duration) {
    const auto for_each_moving = [&](const auto& visit) {
      for (auto& body : world_.bodies) {
        if (body && body->is_active && body->type != BodyType::fixed)
          visit(*body, body->speed(), std::isfinite(body->tolerance) ? body->tolerance : 0);
      }
    };
    top_speed_ = 0;
    for_each_moving([&](const RigidBody& body, double speed, double tolerance) {
      const double needed =
          body.stance.moved_since(body.listed, body.lever) + speed * duration + 6 * tolerance;
      const bool is_endless = body.radius > body.lever && is_moving(body);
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
      live_.push_back(&pair);
      if (pair.is_stale(*bodies[pair.a], *bodies[pair.b], duration)) stale_.push_back(&pair);
    }
    for_each_index(stale_.size(), 8, [&](std::size_t i) {
      stale_[i]->refresh(*bodies[stale_[i]->a], *bodies[stale_[i]->b], duration);
    });

    bool woke = false;
    for (BodyPair* pair : live_) {
      RigidBody& a = *bodies[pair->a];
      RigidBody& b = *bodies[pair->b];
      pair->follow(a, b, pair->reach(top_speed_, duration));
      const bool has_sleeper = (a.is_dynamic() && !a.is_active) || (b.is_dynamic() && !b.is_active);
      if (!has_sleeper && !pair->points.empty()) close_.push_back(pair);
      if (!has_sleeper || !pair->is_close(duration)) continue;
      RigidBody& sleeper = a.is_dynamic() && !a.is_active ? a : b;
      world_.wake(sleeper);
      admit(sleeper);
      woke = true;
    }
    return woke;
  }

  void report_events() {
    for (BodyPair& pair : world_.pairs) {
      const RigidBody& a = *world_.bodies[pair.a];
      const RigidBody& b = *world_.bodies[pair.b];
      if (!a.is_active && !b.is_active) continue;
      pair.follow(a, b, pair.tolerance / 4);
      // Bodies that only hover keep what they were, so that a contact does not flicker.
      const bool touches =
          pair.hardest_press > 0 || pair.least_gap <= (pair.is_touching ? pair.tolerance / 8 : 0);
      if (touches && !pair.is_touching && pair.hardest_press == 0) {
        const PairPoint& deepest = *std::ranges::min_element(pair.points, {}, &PairPoint::gap);
        pair.pressed_point = b.stance.center + deepest.arm_b;
        pair.pressed_normal = deepest.normal;
      }
      if (touches != pair.is_touching) {
        world_.next_events.push_back(
            world_.event_of(pair, touches ? ContactEvent::Type::begin : ContactEvent::Type::end));
      }
      pair.is_touching = touches;
      pair.total_impulse = touches ? pair.total_impulse + pair.step_impulse : Point{};
      pair.step_impulse = {};
      pair.hardest_press = 0;
    }
    world_.events.swap(world_.next_events);
    world_.next_events.clear();
  }

  /// Clears the forces, and lets what has come to rest fall asleep.
  void settle() {
    for (auto& body : world_.bodies) {
      if (!body || !body->is_active) continue;
      if (body->type != BodyType::fixed) world_.show(*body);
      if (body->is_dynamic()) time_rest(*body);
      if (!body->is_dynamic()) body->is_active = is_moving(*body);
      body->force = body->torque = {};
    }
    for (std::size_t i = 0; i < islands_.size() && world_.options.sleeping; ++i) {
      const Island island = islands_[i];
      if (!is_at_rest(island)) continue;
      std::uint32_t previous = island.bodies.back()->id.index();
      for (RigidBody* body : island.bodies) {
        body->is_active = false;
        body->velocity = {};
        body->next_sleeper = std::exchange(previous, body->id.index());
      }
    }
  }

  /// Speeds and times are judged by those of a fall through the body's tolerance.
  void time_rest(RigidBody& body) const {
    const bool rests = body.speed() <= 0.05 * std::sqrt(length(gravity_) * body.tolerance) &&
                       norm1(body.force) + norm1(body.torque) == 0 &&
                       body.stance.moved_since(body.rest_stance, body.lever) <= body.tolerance / 4;
    body.rest_time = rests ? body.rest_time + duration_ : 0;
    if (!rests) body.rest_stance = body.stance;
  }

  bool is_at_rest(const Island& island) const {
    const auto has_rested = [&](const RigidBody* body) {
      const double gravity = length(gravity_);
      return body->rest_time >= 16 * duration_ &&
             (gravity == 0 || body->rest_time >= 25 * std::sqrt(body->tolerance / gravity));
    };
    const auto is_driven = [&](const BodyPair* pair) {
      return std::ranges::any_of(std::array{pair->a, pair->b}, [&](std::uint32_t i) {
        return !world_.bodies[i]->is_dynamic() && world_.bodies[i]->is_active;
      });
    };
    return std::ranges::all_of(island.bodies, has_rested) &&
           std::ranges::none_of(island.pairs, is_driven);
  }

  Simulation& world_;
  double duration_;
  Point gravity_;
  double usual_count_ = std::min<double>(world_.options.substeps, 4096);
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
