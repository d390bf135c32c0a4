graze_add_tests(shape model_test.cpp)
