#pragma once

#include <filesystem>
#include <string_view>

#include "graze/robot_file.hpp"
#include "io/mesh/xml.hpp"

namespace graze::detail {

/// Throws `Error`, which says how to expand it, if a URDF or an SRDF is written in xacro.
void refuse_xacro(const XmlFile& file);

/// The links and joints, in the file's order. Meshes are sought from `folder`.
RobotDescription read_urdf(std::string_view bytes, const std::filesystem::path& folder,
                           const RobotFileOptions& options);

}  // namespace graze::detail
