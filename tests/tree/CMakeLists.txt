graze_add_tests(tree hard_input_test.cpp quick_build_test.cpp work_test.cpp)
target_link_libraries(test_tree PRIVATE graze::io)
