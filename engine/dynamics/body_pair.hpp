#pragma once

// Two bodies that are near each other. Their contacts are found with a margin, and then carried
// along with the bodies until those have used it up.

#include <vector>

#include "dynamics/rigid_body.hpp"

namespace graze::detail {

struct PairPoint {
  // In the bodies' frames, from their centres. The normal is in that of `a`.
  Point anchor_a, anchor_b, local_normal;
  std::uint64_t id;
  double sliding_mass;  // The least that friction here moves, in any direction.

  // In the world frame, as of the last `BodyPair::follow`.
  Point arm_a{}, arm_b{}, normal{};
  double gap = 0;
  double approach = 0;  // The speed at which the gap closes.

  // The forces on `b` that the next solve starts from.
  double pressure = 0;
  Point drag{};
};

struct BodyPair {
  /// `a` is the larger, so that motion is measured as seen from it.
  BodyPair(const RigidBody& body_a, const RigidBody& body_b);

  /// Measures how the bodies have moved, and returns whether `refresh` is due before they go on
  /// for this long.
  bool is_stale(const RigidBody& body_a, const RigidBody& body_b, double duration);
  void refresh(const RigidBody& body_a, const RigidBody& body_b, double duration);
  /// Brings the points into the world frame.
  void follow(const RigidBody& body_a, const RigidBody& body_b);
  /// How much of `duration` may pass before the points stop being true.
  double safe_time(const RigidBody& body_a, const RigidBody& body_b, double duration) const;

  /// Whether the bodies lean on each other, or are about to.
  bool is_close(double duration) const { return least_gap <= tolerance / 4 + speed * duration; }

  std::uint32_t a, b;
  double tolerance;
  double friction, restitution;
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
  void adopt(const std::vector<Contact>& found, const RigidBody& body_a, const RigidBody& body_b);

  double stride_;  // The most that near bodies move past each other in a substep.
  double skin_;    // Keeps apart two bodies that are too thin to overlap.
  double drift_;   // How far points may be carried.
  Stance seen_;    // `b` from `a`, at the last refresh.
  double moved_ = 0;
  double clearance_ = 0;  // Within this of `seen_`, nothing touches but at `points`.
  double spin_ = 0;       // The part of `speed` that comes from turning.
  QueryCache cache_;
};

}  // namespace graze::detail
