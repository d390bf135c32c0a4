#pragma once

#include "graze/mesh.hpp"
#include "shape/shape_view.hpp"

namespace graze::detail {

/// `tessellate`, for other queries.
TriangleMesh tessellated(const ShapeView& shape, int segments);

/// Adds the triangles of `mesh`, once it is placed, to `whole`.
void append_placed(TriangleMesh& whole, const TriangleMesh& mesh, const Placement& placement);

}  // namespace graze::detail
