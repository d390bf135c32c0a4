#pragma once

// A robot as bodies and joints of a `World`. docs/robots.md is the guide.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "graze/joint.hpp"
#include "graze/robot.hpp"
#include "graze/world.hpp"

namespace graze {

/// How a robot is put into a `World`.
struct RobotWorldOptions {
  /// Unless it is empty, this and a slash go before the names of the bodies and the joints.
  std::string name{};
  StoredPose base = StoredPose::Identity();  ///< The pose of the root link.
  bool has_free_base = false;                ///< Otherwise the root link is a fixed body.
  Configuration configuration{};             ///< At the start. If empty, `Robot::configuration()`.

  /// Gives each revolute, continuous or prismatic joint that mimics none a drive, which holds its
  /// first position with at most the joint's `max_effort`. Otherwise the robot is limp.
  bool is_driven = true;
  /// Of each drive. By default it exerts its whole effort at an error of 0.01 radians, or of 1/500
  /// of the robot's reach.
  std::optional<double> stiffness{};
  /// Of each drive, by default its stiffness times 0.02 s. The joint's own damping is passive.
  std::optional<double> damping{};

  /// Whether the links for which `Robot::is_pair` holds collide. Those that start in each other are
  /// eased apart, unless they overlap in most postures, as a pin does its bearing.
  bool self_collision = true;
  double friction = 0.5;    ///< Of every link, as in `BodyOptions`.
  double density = 1000;    ///< For a moving body that has shapes, and no mass from its links.
  std::uint32_t group = 1;  ///< Of every link, as in `BodyOptions`.
  std::uint32_t mask = all_groups;  ///< Of every link, as in `BodyOptions`.
};

/// The bodies and joints that `add_robot` made. It serves that world and its later copies. Links
/// that are fixed to each other share a body, which has the name and the frame of the first.
class WorldRobot {
 public:
  /// The robot that it was made from.
  const Robot& robot() const { return robot_; }
  /// The body that holds a link. Throws `Error` for an unknown name.
  World::Handle body(const std::string& link) const;
  /// The world's joint for a variable. Throws `Error` for an unknown name, or a floating joint's.
  JointHandle joint(const std::string& variable) const;

  /// Where a link is now.
  StoredPose link_pose(const World& world, const std::string& link) const;
  /// The positions of the robot's variables now.
  Configuration configuration(const World& world) const;
  /// Gives the drives these positions to hold, and these velocities unless there are none. The
  /// values of variables that have no drive are passed over.
  void set_targets(World& world, ConfigurationRef positions,
                   ConfigurationRef velocities = {}) const;

 private:
  friend WorldRobot add_robot(World& world, const Robot& robot, const RobotWorldOptions& options);
  explicit WorldRobot(const Robot& robot) : robot_(robot) {}

  struct Link {
    World::Handle body;
    StoredPose pose;  // In the body's frame.
  };
  struct Variable {
    std::optional<JointHandle> joint;
    bool is_driven = false;
  };

  Robot robot_;
  std::vector<Link> links_;
  std::vector<Variable> variables_;
};

/// Adds a robot with its inertias, limits, efforts, damping, friction and mimic joints. An inertia
/// that no body could have is raised until one could, and a moving link with neither a mass nor a
/// shape gets a thousandth of the lightest mass. Throws `Error`, and then nothing was added.
WorldRobot add_robot(World& world, const Robot& robot, const RobotWorldOptions& options = {});

}  // namespace graze
