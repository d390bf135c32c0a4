graze_add_unit(graze geometry
  exact_sum.cpp
  orientation.cpp
  ray_triangle.cpp
  trajectory.cpp
  triangle_intersection.cpp)
