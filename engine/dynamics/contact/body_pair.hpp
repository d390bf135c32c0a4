#pragma once

// Two bodies that are near each other. Their contacts are found with a margin, and then carried
// along with the bodies until those have used it up.

#include <vector>

#include "dynamics/body/rigid_body.hpp"

namespace graze::detail {

struct PairPoint {
  // From the centre of `b` and in its frame, and in the frame of `a`.
  Point anchor_b, local_normal;
  double offset;  // Of the surface of `a`, along the normal.
  std::uint64_t id;
  double sliding_mass;  // The least that friction here moves, in any direction.

  // In the world frame, as of the last `BodyPair::follow`.
  Point arm_a{}, arm_b{}, normal{};
  double gap = 0;
  bool is_near = false;  // If not, only the gap is kept up, as a bound from below.
  double approach = 0;   // The speed at which the gap closes.

  // The forces on `b` that the next solve starts from.
  double normal_force = 0;
  Point friction_force{};
};

struct BodyPair {
  /// `a` is the larger, so that motion is measured as seen from it.
  BodyPair(const RigidBody& body_a, const RigidBody& body_b);

  /// Measures how the bodies have moved, and returns whether `refresh` is due before they go on
  /// for this long.
  bool is_stale(const RigidBody& body_a, const RigidBody& body_b, double duration);
  void refresh(const RigidBody& body_a, const RigidBody& body_b, double duration);
  /// Measures the gaps, and brings the points within `reach` or under load into the world frame.
  void follow(const RigidBody& body_a, const RigidBody& body_b, double reach);
  /// How much of `duration` may pass before the points stop being true.
  double safe_time(const RigidBody& body_a, const RigidBody& body_b, double duration) const;

  /// If not, `safe_time` is all of `duration`.
  bool may_touch_within(double duration) const {
    return !points.empty() || speed * duration > clearance_ - moved_ - tolerance / 2;
  }

  /// The greatest speed at which a point lands within this time.
  double fastest_blow(double duration) const;

  /// No wider gap is likely to close in this time, even if a blow adds `struck_speed`.
  double reach(double struck_speed, double duration) const {
    return tolerance / 8 + (speed + struck_speed) * duration;
  }

  /// Whether the bodies lean on each other, or are about to.
  bool is_close(double duration) const { return least_gap <= tolerance / 4 + speed * duration; }

  std::uint32_t a, b;
  double tolerance;
  double friction, restitution;
  double rolling_arm;  // The most torque that resists rocking, for each unit of load.
  std::vector<PairPoint> points;
  double least_gap;
  double speed = 0;  // Bounds that of any point of `b`, seen from `a`.

  // For events. The impulses are on `b`.
  bool is_touching = false;
  Point step_impulse{}, total_impulse{};
  Point pressed_point{}, pressed_normal{};
  double hardest_press = 0;  // In this step.

 private:
  double travel(double duration) const { return std::min(speed * duration, stride_); }
  bool is_used_up(double duration) const;
  void adopt(const std::vector<Contact>& found, const RigidBody& body_a, const RigidBody& body_b);

  bool is_round_;
  double stride_;   // The most that near bodies move past each other in a substep.
  double skin_;     // Keeps apart two bodies that are too thin to overlap.
  Transform seen_;  // `b` from `a`, at the last refresh.
  double moved_ = 0;
  double clearance_ = 0;  // Within this of `seen_`, nothing touches but at `points`.
  double spin_ = 0;       // The part of `speed` that comes from turning.
  QueryCache cache_;
};

}  // namespace graze::detail
