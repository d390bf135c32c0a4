// Clang must warn of the first view, and of nothing else.

#include "graze/collision.hpp"

bool uses_views(const graze::Pose& pose) {
  const graze::ShapeRef dangling = graze::Sphere(1);
  return graze::intersects(dangling, pose, graze::Box(1, 1, 1), pose);
}
