#pragma once

#include <string>

#include "graze/robot.hpp"
#include "io/mesh/xml.hpp"

namespace graze::detail {

/// Adds an SRDF's disabled pairs, groups and named poses to a description, whose links and joints
/// are those of `robot`. As in ROS, names that the robot lacks are passed over.
void read_srdf(const XmlFile& file, const Robot& robot, RobotDescription& description);

}  // namespace graze::detail
