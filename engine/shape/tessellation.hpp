#pragma once

#include "graze/mesh.hpp"
#include "shape/shape_view.hpp"

namespace graze::detail {

/// `tessellate`, for other queries.
TriangleMesh tessellated(const ShapeView& shape, int segments);

}  // namespace graze::detail
