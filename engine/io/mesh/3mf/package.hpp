#pragma once

#include <functional>
#include <optional>
#include <string>

#include "io/mesh/file_mesh.hpp"

namespace graze::detail {

/// Gives the content of one of the files in a 3MF package, or nothing if there is no such file.
/// The name has no slash at its start.
using PackageFiles = std::function<std::optional<std::string>(const std::string& name)>;

/// Reads a 3MF package that is already unpacked.
FileMesh read_3mf_package(const PackageFiles& files);

}  // namespace graze::detail
