#pragma once

// One frame of floats cannot resolve a cluster of triangles that is tiny beside the whole mesh, as
// a part is beside a stray vertex. Each such cluster gets a tree and a frame of its own. The
// packets keep the mesh's own indices.

#include <cstdint>
#include <vector>

#include "mesh/copies.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// Trees that together hold each of `triangles` once, the finest first.
std::vector<Tree> build_forest(const IndexedMesh& mesh, std::vector<std::uint32_t> triangles,
                               bool oriented);

/// The same for all triangles but the copies, or none where `whole` serves as well. Each large
/// bundle gets a tree too, which tells queries between two meshes to search it as one.
std::vector<Tree> forest_if_needed(const IndexedMesh& mesh, const Copies& copies,
                                   const Tree& whole);

}  // namespace graze::detail
