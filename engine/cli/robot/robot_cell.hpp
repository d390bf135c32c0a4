#pragma once

// What the robot commands share: their options, and the robot and the scene that those name.

#include <optional>
#include <string>
#include <vector>

#include "common/command.hpp"
#include "common/json.hpp"
#include "graze/io.hpp"
#include "graze/robot_checker.hpp"

namespace graze::cli {

struct RobotArguments {
  std::string urdf_path, srdf_path, scene_path;
  std::vector<std::string> packages, allowed;
  bool visual = false, json = false;
  RobotCheckerOptions checker;
  // For `check` and `path`.
  std::string rows_path, html_path;
};

void add_robot_options(Command& command, RobotArguments& arguments);
/// Those too, with the file of rows and the page.
void add_row_options(Command& command, RobotArguments& arguments);

struct RobotCell {
  /// Throws `Error` if `output` would replace one of the files that it reads.
  RobotCell(const RobotArguments& arguments, const std::string& output);

  std::string name_of(const RobotMember& member) const;
  Json names_json(const RobotPair& pair) const { return {name_of(pair.a), name_of(pair.b)}; }
  /// Such as "hand meets table", fit for a terminal.
  std::string meeting(const RobotPair& pair) const;
  /// Says what the verdict leaves out: links that are not checked, or not solid.
  void print_notes() const;

  Robot robot;
  SceneFile scene;
  /// If the scene holds this robot too, the body of its root. It stands there, and is no obstacle.
  std::optional<std::size_t> own_root;
  RobotChecker checker;
};

/// The configurations of a file.
struct RobotRows : ConfigurationFile {
  /// Throws `Error` if there are fewer than `least`.
  RobotRows(const std::string& path, const Robot& robot, std::size_t least);

  /// Says so if joints have no column, or are beyond their limits, as angles in degrees would be.
  void print_notes(const Robot& robot) const;

  std::vector<double> joined;  // End to end.
  std::vector<bool> within_limits;
};

/// The most blocked rows or edges that a report lists as text.
inline constexpr std::size_t most_listed_blocks = 20;

}  // namespace graze::cli
