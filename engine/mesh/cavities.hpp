#pragma once

#include <cstdint>
#include <span>

#include "mesh/edges.hpp"

namespace graze::detail {

/// A shell that is wound against a larger one is a cavity only if it lies within. One that sticks
/// out was saved inside out, as mirrored parts often are, and their overlap would count as empty.
/// This turns such shells over. The mesh is welded and closed, and a side of 0 leaves a triangle
/// out.
void turn_false_cavities(const TriangleMesh& mesh, std::span<const EdgeUse> uses,
                         std::span<std::int8_t> sides);

}  // namespace graze::detail
