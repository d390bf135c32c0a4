#pragma once

// A robot's links and joints, and where they are at a configuration. docs/robots.md is the guide.

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graze/mass.hpp"
#include "graze/pose.hpp"
#include "graze/shape.hpp"

namespace graze {

namespace detail {
struct RobotData;
}

/// The most links that a robot may have.
inline constexpr std::size_t max_links = 4096;

/// A value for each variable of a robot, in the order of `Robot::variables()`.
using Configuration = std::vector<double>;

/// What a query takes as a configuration: a view of numbers that lie side by side, such as those of
/// a `std::vector`, an array or an Eigen vector. They must outlive it.
class ConfigurationRef : public std::span<const double> {
 public:
  /// Anything with `data()` and `size()` converts to one, but not an Eigen view that has a stride.
  template <class Numbers>
  requires(std::convertible_to<decltype(std::declval<const Numbers&>().data()), const double*> &&
           (
               !requires { Numbers::InnerStrideAtCompileTime; } ||
               requires { requires Numbers::InnerStrideAtCompileTime == 1; }))
      ConfigurationRef(const Numbers& numbers)
      : span(numbers.data(), static_cast<std::size_t>(numbers.size())) {}
  /// So does a list in braces, which lasts until the end of the call.
  ConfigurationRef(std::initializer_list<double> numbers) : span(numbers.begin(), numbers.size()) {}
};

/// The motion that a joint allows its child, in the joint's frame. The names are those of URDF.
enum class RobotJointType {
  fixed,       ///< None.
  revolute,    ///< A turn about the axis, within limits.
  continuous,  ///< A turn about the axis, without limits.
  prismatic,   ///< A shift along the axis.
  /// A shift across the axis, and then a turn about it. Its variables are `NAME/x`, `NAME/y` and
  /// `NAME/theta`.
  planar,
  /// Any shift, and then any turn. Its variables are `NAME/x`, `NAME/y`, `NAME/z`, `NAME/roll`,
  /// `NAME/pitch` and `NAME/yaw`. The angles are about the fixed x, y and z axes, in that order.
  floating,
};

/// One rigid part of a robot.
struct RobotLink {
  std::string name{};                        ///< Not empty, and unique among the links.
  std::vector<Compound::Part> shapes{};      ///< In the link's frame. Each must be bounded.
  std::optional<MassProperties> inertial{};  ///< In the link's frame. Only a `World` uses it.
  bool is_only_visual = false;  ///< Its file gives it visual shapes alone, which were not read.
};

/// Makes a joint's position `multiplier` times that of another, plus `offset`.
struct Mimic {
  std::string joint{};    ///< The name of the leader, which may itself mimic a joint.
  double multiplier = 1;  ///< Negative for a joint that moves the other way.
  double offset = 0;      ///< In the follower's own unit.
};

/// What holds a link to its parent.
struct RobotJoint {
  std::string name{};                           ///< Not empty, and unique among the joints.
  RobotJointType type = RobotJointType::fixed;  ///< How the child can move.
  std::string parent{};                         ///< The name of a link.
  std::string child{};                          ///< The name of a link that has no other parent.
  /// The joint's frame in the parent's. At position 0 it is the child's frame too.
  StoredPose origin = StoredPose::Identity();
  Vec3 axis = Vec3::UnitZ();  ///< In the joint's frame. Any length but zero will do.

  /// The range of a revolute or a prismatic joint.
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();  ///< At least `lower`.
  /// The greatest force of its motor, or torque if it turns.
  double max_effort = std::numeric_limits<double>::infinity();
  double max_velocity = std::numeric_limits<double>::infinity();  ///< For your use only.
  double damping = 0;            ///< A force or torque against each unit of velocity.
  double friction = 0;           ///< A force or torque that must be overcome.
  std::optional<Mimic> mimic{};  ///< A joint that mimics has no variable. A fixed one ignores it.
};

/// Joints that are planned together, such as those of one arm.
struct RobotGroup {
  std::string name{};                 ///< Unique among the groups.
  std::vector<std::string> joints{};  ///< By name. Those that have no variable add nothing.
};

/// Positions of variables, by their names.
using JointPositions = std::map<std::string, double>;

/// A posture with a name, such as "home". An SRDF calls it a group state.
struct NamedPose {
  std::string name{};          ///< Poses of different groups may share one.
  std::string group{};         ///< The group that it is meant for, if any.
  JointPositions positions{};  ///< It may leave variables out.
};

/// Two links that are not checked against each other.
struct DisabledPair {
  std::string a{};       ///< The name of a link.
  std::string b{};       ///< The name of another.
  std::string reason{};  ///< For people, such as "Adjacent" or "Never".
};

/// All that makes a robot: what a URDF and an SRDF say.
struct RobotDescription {
  std::string name{};                ///< It may be empty.
  std::vector<RobotLink> links{};    ///< In any order. Just one, the root, is no joint's child.
  std::vector<RobotJoint> joints{};  ///< In any order. They join the links into a tree.
  /// Links that are fixed to each other are never a pair. With this list, its pairs are the only
  /// others left out. Without it, the links on either side of each moving joint are, each together
  /// with all that are fixed to it.
  std::optional<std::vector<DisabledPair>> disabled_pairs{};
  std::vector<RobotGroup> groups{};  ///< For `RobotCheckerOptions::group`.
  std::vector<NamedPose> poses{};    ///< For `Robot::named_pose`.
  std::vector<std::string> files{};  ///< The paths that it was read from, meshes included.
};

/// One number of a configuration.
struct RobotVariable {
  std::string name{};     ///< That of its joint, with a suffix if the joint has several.
  std::size_t joint = 0;  ///< Its joint's place in `Robot::joints()`.
  bool is_angle = false;  ///< Otherwise it is a length.
  double lower = 0;       ///< Minus infinity if it has no limit.
  double upper = 0;       ///< Infinity if it has no limit.
};

/// The velocity of a point of a link for a unit rate of each variable, a column each. The first
/// three rows are the point's linear velocity, and the last three the link's angular velocity. Both
/// are along the world's axes.
using LinkJacobian = Eigen::Matrix<double, 6, Eigen::Dynamic, Eigen::DontAlign>;

/// A tree of links and joints. It is immutable, copies share their data, and any number of threads
/// may use it at once. `load_robot`, in graze/robot_file.hpp, reads one from a URDF file.
///
/// A function that takes a configuration throws `Error` unless it has one finite number for each
/// variable. It accepts numbers beyond the limits.
class Robot {
 public:
  /// Throws `Error`, naming the link or joint at fault, unless the description is a tree whose
  /// names all exist and whose numbers are possible. Rotations that are accurate only to float
  /// precision are made exact, and axes get a length of 1.
  explicit Robot(RobotDescription description);

  // Moving copies, so that no robot is ever left empty.
  Robot(const Robot&) = default;
  Robot& operator=(const Robot&) = default;

  /// To change a robot, edit a copy of this, and make a new one from it.
  const RobotDescription& description() const;
  const std::string& name() const;                ///< That of the description.
  const std::vector<RobotLink>& links() const;    ///< In the description's order.
  const std::vector<RobotJoint>& joints() const;  ///< In the description's order.
  /// What a configuration holds, in the order of the joints.
  const std::vector<RobotVariable>& variables() const;
  /// The place of the link that has no parent.
  std::size_t root() const;
  /// How far the shapes can be from the first moving joint, or from the root if none moves, with
  /// all that slides at 0. It is a bound, and sets the scale of tolerances.
  double reach() const;

  /// A link's place in `links()`. This and the next two throw `Error` for an unknown name.
  std::size_t link_index(std::string_view name) const;
  /// A variable's place in `variables()`.
  std::size_t variable_index(std::string_view name) const;
  /// The places in `variables()` of those that a group moves, in rising order.
  std::vector<std::size_t> group_variables(std::string_view group) const;

  /// Whether two links, given by their places, are checked against each other. That needs a shape
  /// on each, and `RobotDescription::disabled_pairs` gives the other rules.
  bool is_pair(std::size_t a, std::size_t b) const;

  /// The configuration with these positions. A variable that is left out is at 0, or at its nearer
  /// limit. Throws `Error` for a name that is no variable's.
  Configuration configuration(const JointPositions& positions = {}) const;
  /// The configuration of all the `NamedPose`s that have this name, and this group unless it is
  /// empty. Throws `Error` if there is none.
  Configuration named_pose(std::string_view name, std::string_view group = {}) const;
  /// Whether each variable is within its limits.
  bool is_within_limits(ConfigurationRef configuration) const;

  /// Forward kinematics: the pose in the world of each of `links()`, with the root at `base`.
  std::vector<StoredPose> link_poses(ConfigurationRef configuration,
                                     const Pose& base = Pose::Identity()) const;
  /// For a point that is given in the frame of the link at this place. A mimic joint's motion
  /// counts in its leader's column.
  LinkJacobian jacobian(ConfigurationRef configuration, std::size_t link,
                        const Vec3& point = Vec3::Zero(),
                        const Pose& base = Pose::Identity()) const;

 private:
  friend struct detail::RobotData;
  std::shared_ptr<const detail::RobotData> data_;
};

}  // namespace graze
