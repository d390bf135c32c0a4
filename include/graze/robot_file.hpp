#pragma once

// URDF and SRDF files, which docs/robots.md describes. Link the target graze::io.

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graze/robot.hpp"

namespace graze {

/// How a URDF file becomes a `Robot`.
struct RobotFileOptions {
  /// An SRDF file, for the disabled pairs, the groups and the named poses. It may be empty.
  std::filesystem::path srdf{};
  /// The folder that `package://NAME/` stands for, by NAME. Other packages are sought on the paths
  /// of `ROS_PACKAGE_PATH` and `AMENT_PREFIX_PATH`, and then in the folders above the file.
  std::map<std::string, std::filesystem::path> packages{};
  /// Takes each link's visual shapes in place of its collision shapes, if it has any.
  bool visual = false;
  /// With `planar` or `floating`, such a joint holds the root to a new root link. The joint is
  /// named as the SRDF's virtual joint is, or else "root_joint".
  RobotJointType base = RobotJointType::fixed;
};

/// Reads a URDF file. Each mesh becomes a solid `Model`, unless it encloses nothing. Throws `Error`
/// with the file's name and the cause. For a mesh that is missing, it names the link and each place
/// where it looked.
Robot load_robot(const std::filesystem::path& urdf, const RobotFileOptions& options = {});

/// Reads a robot from the texts of a URDF and, unless it is empty, an SRDF, which then takes the
/// place of `options.srdf`. Meshes are sought as if the URDF were a file in `folder`.
Robot parse_robot(std::string_view urdf, std::string_view srdf = {},
                  const std::filesystem::path& folder = {}, const RobotFileOptions& options = {});

/// Reads a CSV file whose header names joints, and whose rows are configurations. A variable that
/// it leaves out is at 0, or at its nearer limit. Throws `Error` with the file's name and the line.
std::vector<Configuration> load_configurations(const std::filesystem::path& path,
                                               const Robot& robot);

/// What a CSV file of configurations holds.
struct ConfigurationFile {
  std::vector<Configuration> rows;   ///< As `load_configurations` gives them.
  std::vector<std::size_t> omitted;  ///< The places of the variables that have no column.
};

/// `load_configurations`, which also tells what the file leaves out.
ConfigurationFile load_configuration_file(const std::filesystem::path& path, const Robot& robot);

/// An SRDF that disables these pairs, and holds the robot's groups and named poses.
std::string srdf_text(const Robot& robot, std::span<const DisabledPair> pairs);

}  // namespace graze
