find_package(hwy 1.0 REQUIRED)
find_package(TBB REQUIRED)

graze_add_tests(broadphase
  ../support/allocations.cpp
  aabb_tree_test.cpp
  scene_search_test.cpp
  scene_test.cpp)
target_link_libraries(test_broadphase PRIVATE graze_samples hwy::hwy TBB::tbb)
