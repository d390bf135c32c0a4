#pragma once

#include "graze/aabb.hpp"
#include "graze/pose.hpp"
#include "graze/shape.hpp"

namespace graze {

/// A box along the world's axes that holds a placed shape, for a broad phase of your own. Shapes
/// whose boxes are apart do not intersect. It is tight but for about 2e-9 of the size around a
/// convex shape, and looser around a mesh, a point cloud or voxels. That of a height field is
/// endless downwards. A half-space, and a compound with either, gets all of space. Throws `Error`
/// for a bad pose.
Aabb3 bounding_box(ShapeRef shape, const Pose& pose);

}  // namespace graze
