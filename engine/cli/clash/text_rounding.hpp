#pragma once

#include "graze/mesh.hpp"

namespace graze::cli {

/// How far a vertex may have moved when the mesh was written as text with 6 or 7 digits, or with 6
/// decimals. It is 0 for coordinates that have more digits, or that look chosen and not rounded.
double text_rounding(const TriangleMesh& mesh);

}  // namespace graze::cli
