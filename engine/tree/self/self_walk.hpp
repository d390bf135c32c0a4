#pragma once

// Walks a tree against itself, to find the triangles that may meet beyond the corners that they
// share. docs/methods/exactness.md derives the bounds.

#include <cstdint>
#include <span>

#include "base/function_ref.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// Takes two triangles, and returns whether the walk should stop.
using PairOffer = FunctionRef<bool(std::uint32_t, std::uint32_t)>;

/// Offers once, in either order, each pair that floats cannot clear. `corners` are the vertices of
/// the mesh's triangles. Returns whether it was stopped.
bool walk_within(const Tree& tree, std::span<const IndexTriangle> corners, PairOffer offer);

}  // namespace graze::detail
