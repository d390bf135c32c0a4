#pragma once

#include "mesh/indexed_mesh.hpp"
#include "tree/build/effort.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// The same tree on any number of threads and any instruction set.
Tree build_tree(const IndexedMesh& mesh, bool oriented, BuildEffort effort = BuildEffort::full);

}  // namespace graze::detail
