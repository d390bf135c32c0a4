graze_add_unit(graze boxes
  aabb.cpp
  aabb_tree.cpp
  fit_obb.cpp
  obb.cpp
  tight_axes.cpp)
