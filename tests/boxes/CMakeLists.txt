graze_add_tests(boxes aabb_test.cpp aabb_motion_test.cpp obb_test.cpp)
