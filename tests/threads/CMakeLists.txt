find_package(TBB REQUIRED)

graze_add_tests(threads threads_test.cpp)
target_link_libraries(test_threads PRIVATE graze_samples TBB::tbb)
