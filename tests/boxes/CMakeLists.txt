graze_add_tests(boxes ../support/allocations.cpp
  aabb_motion_test.cpp aabb_test.cpp aabb_tree_test.cpp obb_test.cpp)
