graze_add_tests(shape mass_test.cpp model_test.cpp)
