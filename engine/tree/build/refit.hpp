#pragma once

#include "mesh/indexed_mesh.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// Makes a tree hold the triangles that it was built for, now that their vertices have moved. Each
/// box keeps its axes. The result is the same on every instruction set.
void refit_tree(const IndexedMesh& mesh, const ModelFrame& frame, Tree& tree);

/// The area of a tree's boxes, over that of some of its triangles. The time of a walk
/// grows with it. It does not depend on the mesh's scale.
double looseness(const Tree& tree);

}  // namespace graze::detail
