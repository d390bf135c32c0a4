graze_add_tests(samples samples_test.cpp)
