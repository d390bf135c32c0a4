graze_add_tests(convex
  accuracy_test.cpp
  exact_test.cpp
  queries_test.cpp
  ray_test.cpp
  shapes_test.cpp
  solids.cpp
  ../support/allocations.cpp)
set_target_properties(test_convex PROPERTIES UNITY_BUILD ON)
