find_package(hwy 1.0 REQUIRED)
find_package(TBB REQUIRED)

graze_add_tests(query
  ../support/allocations.cpp
  collision_test.cpp
  distance_test.cpp
  model_test.cpp
  work_test.cpp)
target_link_libraries(test_query PRIVATE graze::io graze_samples hwy::hwy TBB::tbb)
set_target_properties(test_query PROPERTIES UNITY_BUILD ON)

graze_add_tests(solids probe_test.cpp solids_test.cpp ../support/allocations.cpp)
target_link_libraries(test_solids PRIVATE graze_samples hwy::hwy)
set_target_properties(test_solids PROPERTIES UNITY_BUILD ON)

graze_add_tests(depth depth_test.cpp)
target_link_libraries(test_depth PRIVATE graze::io graze_samples hwy::hwy)

graze_add_tests(clash clash_test.cpp)
target_link_libraries(test_clash PRIVATE graze_samples hwy::hwy)

graze_add_tests(motion motion_test.cpp)
target_link_libraries(test_motion PRIVATE graze_samples hwy::hwy)

graze_add_tests(scaling alignment_test.cpp arena_test.cpp hard_input_test.cpp)
target_link_libraries(test_scaling PRIVATE graze_samples hwy::hwy TBB::tbb)
set_target_properties(test_scaling PROPERTIES UNITY_BUILD ON)
