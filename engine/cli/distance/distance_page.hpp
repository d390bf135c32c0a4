#pragma once

#include <string>

#include "common/shape_file.hpp"
#include "graze/distance.hpp"

namespace graze::cli {

/// The gap or the depth, in a sentence.
std::string gap_verdict(const ShapeFile& a, const ShapeFile& b, const Separation& gap);

/// The move of B that ends an overlap.
std::string format_escape(const Separation& gap);

/// A page that shows both meshes and the line between the witness points. For an overlap it can
/// slide B along its escape.
std::string distance_page(const ShapeFile& a, const ShapeFile& b, const Pose& pose_b,
                          const Separation& gap);

}  // namespace graze::cli
