find_package(TBB REQUIRED)

graze_add_tests(dynamics physics_test.cpp world_test.cpp)
target_link_libraries(test_dynamics PRIVATE graze_samples TBB::tbb)
set_target_properties(test_dynamics PROPERTIES UNITY_BUILD ON)
