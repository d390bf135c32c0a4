graze_add_tests(base alignment_test.cpp arena_test.cpp)
