graze_add_unit(graze geometry
  ball_tree.cpp
  exact_sum.cpp
  orientation.cpp
  polygon/corner_tree.cpp
  polygon/triangulate.cpp
  ray_triangle.cpp
  trajectory.cpp
  triangle_intersection.cpp)
