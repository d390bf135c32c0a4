#pragma once

#include "graze/mesh.hpp"
#include "graze/shape.hpp"

namespace graze {

/// The surface of a shape as triangles, in its own frame. A model gives its mesh, and a compound
/// those of its parts. A convex shape gives a closed mesh that faces outwards, whose vertices lie
/// on it, with `segments` edges to a full circle; a hull without area gives a collapsed triangle.
/// Voxels give their outer faces, a height field its top, and a point cloud a ball for each point.
/// Throws `Error` for a half-space, or unless `segments` is a multiple of 4 from 4 to 4096.
TriangleMesh tessellate(ShapeRef shape, int segments = 32);

/// The closed surface of what a model encloses, solid or not: its gaps are spanned, and its sheets,
/// which enclose nothing, are left out. It has no triangles if that is all there is.
TriangleMesh enclosing_surface(const Model& model);

}  // namespace graze
