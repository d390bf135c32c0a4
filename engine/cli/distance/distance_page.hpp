#pragma once

#include <string>

#include "common/mesh_file.hpp"
#include "graze/distance.hpp"

namespace graze::cli {

/// The gap or the depth, in a sentence.
std::string gap_verdict(const Separation& gap);

/// The move of B that ends an overlap.
std::string format_escape(const Separation& gap);

/// A page that shows both meshes and the line between the witness points. For an overlap it can
/// slide B along its escape.
std::string distance_page(const MeshFile& a, const MeshFile& b, const Pose& pose_b,
                          const Separation& gap);

}  // namespace graze::cli
