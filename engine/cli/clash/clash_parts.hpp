#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "graze/shape.hpp"

namespace graze::cli {

struct AssemblyPart {
  bool is_surface() const;

  std::string name;  ///< Any bytes. No two parts have the same, even as JSON.
  std::string file;  ///< The path as given.
  Shape shape;       ///< A closed mesh is solid.
  StoredPose pose = StoredPose::Identity();
  double text_rounding = 0;  ///< How far the digits of its file may have moved a vertex.
};

struct Assembly {
  std::vector<AssemblyPart> parts;      ///< By name, so the order of the files has no effect.
  std::vector<std::string> mesh_paths;  ///< The files that scenes refer to.
  std::vector<std::string> faults;      ///< A message for each file that could not be read.
};

/// Reads mesh files and scene files, on TBB's threads.
Assembly load_assembly(std::span<const std::string> paths);

}  // namespace graze::cli
