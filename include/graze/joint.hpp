#pragma once

// What holds two bodies of a `World` together. docs/joints.md is the guide.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>

#include "graze/pose.hpp"

namespace graze {

namespace detail {
class JointTable;
}

/// The motion that a joint leaves free, and with it the meaning of the joint's position.
enum class JointType {
  fixed,     ///< None.
  hinge,     ///< The angle about the axis, right-handed and counting whole turns.
  slider,    ///< The way along the axis.
  ball,      ///< Any turn. The position is the angle between the two bodies' axes.
  distance,  ///< All but the distance between two points, which is the position.
};

/// Names a joint until it is removed or breaks, in its world and in later copies of that world.
class JointHandle {
 public:
  /// For arrays of your own: below the most joints ever held at once, and reused after a removal.
  std::uint32_t index() const { return index_; }

  /// Handles can be the keys of a map.
  // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads the defaulted comparison.
  friend auto operator<=>(const JointHandle&, const JointHandle&) = default;

 private:
  friend class detail::JointTable;
  std::uint32_t index_ = 0;
  std::uint64_t stamp_ = 0;
};

/// A motor or a spring. At the joint's position q it exerts
/// `stiffness * (position - q) + damping * (velocity - q')`, which is a torque for a hinge.
struct Drive {
  double position = 0;   ///< The target of the stiffness.
  double velocity = 0;   ///< The target of the damping.
  double stiffness = 0;  ///< No value is too great to be stable.
  double damping = 0;    ///< Nor is one here.
  double max_force = std::numeric_limits<double>::infinity();  ///< Either way.
};

/// The range of a joint's position. Either end may be infinite.
struct JointLimits {
  double lower = -std::numeric_limits<double>::infinity();  ///< At most `upper`.
  double upper = std::numeric_limits<double>::infinity();   ///< For a ball, its cone's half angle.
};

/// Holds a joint's position at `ratio` times that of another, plus `offset`. Force passes both
/// ways, as in gears.
struct Follows {
  JointHandle joint{};  ///< A hinge, a slider or a distance joint.
  double ratio = 1;     ///< Negative for gears that turn opposite ways.
  double offset = 0;    ///< In the follower's own unit.
};

/// A joint's place on each body, in the frame of that body's shape. The z axes are the joint's
/// axis, and the position is 0 where the two frames coincide.
struct JointFrames {
  StoredPose a = StoredPose::Identity();  ///< In the world frame, if there is no body `a`.
  StoredPose b = StoredPose::Identity();  ///< On `b`.
};

/// A new joint. Points and directions are in the world frame, with the bodies where they are now.
struct JointOptions {
  std::string name{};                 ///< For error messages.
  JointType type = JointType::fixed;  ///< It cannot change later.
  Vec3 anchor = Vec3::Zero();         ///< For a distance joint, the point on `a`.
  Vec3 axis = Vec3::UnitZ();       ///< Of a hinge, a slider or a ball's cone. Any length will do.
  std::optional<Vec3> anchor_b{};  ///< For a distance joint, the point on `b`.
  std::optional<JointFrames> frames{};  ///< They take the place of the three above.

  /// A distance joint with neither limits nor a drive is a rod, and keeps its first length.
  std::optional<JointLimits> limits{};
  std::optional<Drive> drive{};      ///< For a hinge, a slider or a distance joint.
  double friction = 0;               ///< A force, or a torque, that must be overcome.
  std::optional<Follows> follows{};  ///< For the same types as a drive.
  bool collide = false;              ///< Whether the two bodies still collide.

  /// The joint breaks where it would have to exert a greater force,
  double break_force = std::numeric_limits<double>::infinity();
  double break_torque = std::numeric_limits<double>::infinity();  ///< or a greater torque.

  double damping =
      0;  ///< A force, or a torque, for each unit of velocity. No drive's limit caps it.
  /// `frames` fix a hinge's first position but for whole turns. It takes the nearest to this.
  double start = 0;
};

/// What a joint is doing.
struct JointState {
  double position = 0;           ///< As `JointType` says.
  double velocity = 0;           ///< The rate of the position.
  Vec3 force = Vec3::Zero();     ///< On `b`, in the world frame, as the last step ended.
  Vec3 torque = Vec3::Zero();    ///< On `b`, about the anchor. Both include the drive's share.
  Vec3 anchor_a = Vec3::Zero();  ///< Where the joint is on `a`, in the world frame.
  Vec3 anchor_b = Vec3::Zero();  ///< Where the joint is on `b`, in the world frame.
  Vec3 axis = Vec3::UnitZ();     ///< As `a` carries it, in the world frame.
};

/// A joint that broke, and is no longer in its world.
struct JointBreak {
  JointHandle joint;           ///< It now names nothing.
  std::string name;            ///< As in its `JointOptions`.
  Vec3 force = Vec3::Zero();   ///< What it would have had to exert on `b`.
  Vec3 torque = Vec3::Zero();  ///< What it would have had to exert on `b`, about the anchor.
};

}  // namespace graze

/// Handles can be the keys of an unordered map.
template <>
struct std::hash<graze::JointHandle> {
  /// Joints that are held at the same time never share one.
  std::size_t operator()(graze::JointHandle joint) const noexcept { return joint.index(); }
};
