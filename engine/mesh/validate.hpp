#pragma once

#include "graze/mesh.hpp"

namespace graze::detail {

/// Throws `Error` for an empty or oversized mesh, a vertex that is not finite or beyond
/// `max_coordinate`, or an index out of range.
void validate(const TriangleMesh& mesh);

}  // namespace graze::detail
