#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace graze::detail {

/// Turns the mesh names of a URDF into paths.
class MeshFinder {
 public:
  using Path = std::filesystem::path;

  /// `folder` holds the URDF.
  MeshFinder(const Path& folder, std::map<std::string, Path> packages);

  /// Throws `Error`, with each place that it tried, if there is no such file.
  Path find(std::string name);

 private:
  Path find_in_package(const std::string& package, const Path& rest);

  Path folder_;
  std::map<std::string, Path> packages_;
  std::map<std::string, std::vector<Path>> ros_folders_;
};

}  // namespace graze::detail
