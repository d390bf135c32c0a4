target_sources(graze PRIVATE
  aabb.cpp
  exact_sum.cpp
  obb.cpp
  orientation.cpp
  placement.cpp
  ray_triangle.cpp
  subnormals.cpp
  tight_axes.cpp
  trajectory.cpp
  triangle_intersection.cpp)
