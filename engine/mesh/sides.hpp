#pragma once

#include <cstdint>
#include <vector>

#include "mesh/indexed_mesh.hpp"

namespace graze::detail {

/// For each triangle of a closed mesh, 1 if it is to be taken as given or -1 if turned over, so
/// that each edge is run as often one way as the other. A mesh that is like that already is left
/// alone. The triangles of a shell for which no such choice is found, such as a Klein bottle, get
/// 0.
std::vector<std::int8_t> triangle_sides(const IndexedMesh& mesh);

}  // namespace graze::detail
