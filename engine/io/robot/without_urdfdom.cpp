// For a build that did not find the libraries that robot files need.

#include "graze/robot_file.hpp"
#include "io/faults.hpp"

namespace graze {

Robot load_robot(const std::filesystem::path& /*urdf*/, const RobotFileOptions& /*options*/) {
  detail::refuse_without_library("URDF", "urdfdom and pugixml");
}

Robot parse_robot(std::string_view /*urdf*/, std::string_view /*srdf*/,
                  const std::filesystem::path& /*folder*/, const RobotFileOptions& /*options*/) {
  detail::refuse_without_library("URDF", "urdfdom and pugixml");
}

std::string srdf_text(const Robot& /*robot*/, std::span<const DisabledPair> /*pairs*/) {
  detail::refuse_without_library("SRDF", "urdfdom and pugixml");
}

}  // namespace graze
