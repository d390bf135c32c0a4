#pragma once

#include "base/prefetch.hpp"
#include "dynamics/solver/problem.hpp"

namespace graze::detail {

/// Each of the things that a joint may ask of the solver has a place of its own.
enum JointSlot : std::uint8_t {
  first_lock = 0,  // Up to six: the motions that the joint forbids.
  first_sway = 0,  // Two for a distance joint, which has no locks.
  lower_limit = 6,
  upper_limit,
  following,
  driving,
  first_friction,                      // Three for a ball, and else one.
  first_damping = first_friction + 3,  // The same.
  slot_count = first_damping + 3,
};

/// Where a joint is on a body, in the frame of its shape.
struct JointFrame {
  Point anchor;
  Matrix axes;  // Rows: x, y and z.
};

struct Joint {
  static constexpr std::uint32_t world = no_index;

  bool is_angular() const { return type == JointType::hinge || type == JointType::ball; }
  void prefetch() const { prefetch_bytes(this, &options); }

  std::array<std::uint32_t, 2> bodies;  // `a` may be the `world`.
  // These three repeat what every step needs of the `options`, which then stay out of the cache.
  JointType type{};
  bool is_plain = true;             // It has only locks and limits, and cannot break.
  std::uint32_t leader = no_index;  // The joint that it follows.
  bool is_broken = false;
  std::uint8_t loop_rank = 0;  // The highest that the screws of a loop which it closes have had.
  double position = 0;         // A hinge's whole turns are counted from here.
  double last_position = 0;    // As the step found it.
  double applied_force = 0;    // By the caller, in this step.
  JointLimits limits{};        // With those of a rod.
  std::array<JointFrame, 2> frames{};
  std::array<double, slot_count> forces{};  // The means of the last substep.
  Point force{}, torque{};                  // Their sum on `b`, about its anchor.
  JointOptions options{};
  JointHandle id{};
};

/// A function of the two bodies' places, and the axis along which it grows.
struct Coordinate {
  double value = 0;
  Axis axis;
};

/// A joint with its bodies at two places.
struct JointAxes {
  struct Side {
    const RigidBody& body;
    const Frame& at;
  };

  /// A hinge's position is the one nearest to `expected`. An angle that is locked is multiplied by
  /// `size`, to make it a length.
  void measure(const Joint& joint, const Side& a, const Side& b, double expected, double size);
  /// The first part of that, which is all that holds a ball joint with no limit.
  void measure_anchors(const Joint& joint, const Side& a, const Side& b);

  /// Whether its two anchors are held together.
  bool is_pinned() const { return shift_count == 3; }
  /// From the centre of `a` to the anchor on `b`.
  Point lever() const { return arm_a + apart; }

  /// Calls `visit(index, coordinate)` for each motion that the joint forbids, but those of its pin.
  template <class Visit>
  void for_each_lock(const Visit& visit) const {
    for (std::size_t i = 0; i < 2 && shift_count == 2; ++i) visit(i, shift_along(across[i]));
    for (std::size_t i = 0; i < std::min<std::size_t>(turn_count, 3); ++i)
      visit(shift_count + i, {turns[i].value, Axis::about(turns[i].about)});
  }
  Coordinate shift_along(const Point& unit) const {
    return {dot(apart, unit), Axis::along(unit, lever(), arm_b)};
  }

  Axis sway_axis(std::size_t i) const { return Axis::along(across[i], arm_a, arm_b); }

  Point arm_a, arm_b;  // From each centre of mass to the anchor on that body.
  Point apart;         // From the anchor on `a` to that on `b`.
  std::uint32_t shift_count = 0, turn_count = 0;  // Of those that are locked.
  Coordinate position;
  Point direction{};            // The joint's axis, as `a` carries it,
  std::array<Point, 2> across;  // and its other two.
  struct Turn {
    double value;
    Point about;
  };
  std::array<Turn, 3> turns;
};

}  // namespace graze::detail
