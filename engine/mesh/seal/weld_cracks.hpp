#pragma once

#include <optional>

#include "graze/mesh.hpp"

namespace graze::detail {

/// The mesh with the ends of its open edges merged, where they are within an 8,192th of its
/// diagonal. Every triangle keeps its place. There is no answer unless that closes most of them.
std::optional<TriangleMesh> with_cracks_welded(const TriangleMesh& mesh);

}  // namespace graze::detail
