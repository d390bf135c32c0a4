graze_add_tests(study benchmark_test.cpp claims_test.cpp)
target_link_libraries(test_study PRIVATE bench_logic)
