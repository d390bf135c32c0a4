#pragma once

// A slicer's project also holds shapes that only steer the printing, such as support blockers. It
// marks them, and names the objects, in a file of its own beside the model.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "io/mesh/3mf/package.hpp"

namespace graze::detail {

/// What a slicer says about one object of the root model.
struct SlicerNote {
  std::string name;
  /// The ids of the components that are not printed, in Bambu Studio and OrcaSlicer.
  std::set<std::int64_t> unprinted_components;
  /// The first and last triangle of each run that is not printed, in PrusaSlicer.
  std::vector<std::pair<std::int64_t, std::int64_t>> unprinted_triangles;
};

/// The notes by the ids of their objects.
std::map<std::int64_t, SlicerNote> read_slicer_notes(const PackageFiles& files);

}  // namespace graze::detail
