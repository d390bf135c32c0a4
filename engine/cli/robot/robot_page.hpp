#pragma once

// The page of `graze robot check` and `graze robot path`: the robot at a series of configurations.

#include <optional>
#include <string>
#include <vector>

#include "robot/robot_cell.hpp"

namespace graze::cli {

using EdgeBlocks = std::vector<std::optional<EdgeBlock>>;

/// Such as "row 2 to 3, at 41.5%".
std::string place_on_edge(std::size_t edge, double fraction);

std::string rows_page(const RobotCell& cell, const RobotArguments& arguments, const RobotRows& rows,
                      const std::vector<bool>& is_free, const std::string& verdict);
std::string path_page(const RobotCell& cell, const RobotArguments& arguments, const RobotRows& rows,
                      const EdgeBlocks& blocks, const std::string& verdict);

}  // namespace graze::cli
