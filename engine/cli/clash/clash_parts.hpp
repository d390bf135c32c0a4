#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "graze/shape.hpp"

namespace graze::cli {

struct AssemblyPart {
  bool is_surface() const { return !has_inside; }

  std::string name;  ///< Any bytes. No two parts have the same, even as JSON.
  std::string file;  ///< The path as given.
  Shape shape;
  StoredPose pose = StoredPose::Identity();
  bool is_checked = true;   ///< Its file came before --against.
  bool is_against = false;  ///< Its file came after --against. Both may hold.
  bool has_inside = true;   ///< `ClashCheck` finds this out.
};

struct Assembly {
  std::vector<AssemblyPart> parts;      ///< By name, so the order of the files has no effect.
  std::vector<std::string> mesh_paths;  ///< The files that scenes refer to.
  std::vector<std::string> faults;      ///< A message for each file that could not be read.
};

/// Reads mesh files and scene files, on TBB's threads. One that is on both sides is read once.
Assembly load_assembly(std::span<const std::string> paths, std::span<const std::string> against);

/// Names are compared as JSON, which shows all bytes that are not UTF-8 alike.
std::string name_key(const std::string& name);

}  // namespace graze::cli
