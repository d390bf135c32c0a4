graze_add_tests(broadphase aabb_tree_test.cpp ../support/allocations.cpp)
