#pragma once

#include "graze/aabb.hpp"
#include "graze/mesh.hpp"
#include "graze/shape.hpp"

namespace graze::cli {

/// Whether the shape neither is nor holds a half-space or a height field.
bool is_bounded(ShapeRef shape);

/// Any shape of the JSON forms as a mesh for the viewer, in the shape's frame. Only a half-space
/// needs the pose and the bounds of the other bodies: it becomes a square of its boundary, beside
/// them.
TriangleMesh display_mesh(ShapeRef shape, const Pose& pose, const Aabb<3>& others);

}  // namespace graze::cli
