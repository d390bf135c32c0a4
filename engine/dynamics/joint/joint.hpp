#pragma once

#include "dynamics/solver/problem.hpp"

namespace graze::detail {

/// Each of the things that a joint may ask of the solver has a place of its own.
enum JointSlot : std::uint8_t {
  first_lock = 0,  // Up to six: the motions that the joint forbids.
  lower_limit = 6,
  upper_limit,
  following,
  driving,
  first_friction,  // Three for a ball, and else one.
  slot_count = first_friction + 3,
};

struct Joint {
  static constexpr std::uint32_t world = no_index;

  bool is_angular() const {
    return options.type == JointType::hinge || options.type == JointType::ball;
  }

  std::array<std::uint32_t, 2> bodies;      // `a` may be the `world`.
  std::array<Transform, 2> frames;          // In the frames of the bodies' shapes.
  JointLimits limits;                       // With those of a rod.
  double position = 0;                      // A hinge's whole turns are counted from here.
  double applied_force = 0;                 // By the caller, in this step.
  std::array<double, slot_count> forces{};  // The means of the last substep.
  Point force{}, torque{};                  // Their sum on `b`, about its anchor.
  bool is_broken = false;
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
  JointAxes() = default;
  /// A hinge's position is the one nearest to `expected`. An angle that is locked is multiplied by
  /// `size`, to make it a length.
  JointAxes(const Joint& joint, const RigidBody& a, const Frame& at_a, const RigidBody& b,
            const Frame& at_b, double expected, double size);

  Point arm_a{}, arm_b{};  // From each centre of mass to the anchor on that body.
  Point direction{};       // The joint's axis, as `a` carries it.
  Coordinate position;
  std::array<Coordinate, 6> locks;  // Each is 0 where the joint is whole.
  std::size_t lock_count = 0;
};

}  // namespace graze::detail
