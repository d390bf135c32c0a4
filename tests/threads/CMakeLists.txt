graze_add_tests(threads threads_test.cpp)
