graze_add_tests(convex ../support/allocations.cpp
  accuracy_test.cpp exact_test.cpp queries_test.cpp ray_test.cpp shapes_test.cpp solids.cpp)
