#pragma once

#include "graze/mesh.hpp"

namespace graze::detail {

/// Merges the vertices at each position and drops unused ones, numbering the rest by first use.
/// Every triangle keeps its place and its corners. The mesh must be valid.
TriangleMesh welded(const TriangleMesh& mesh);

}  // namespace graze::detail
