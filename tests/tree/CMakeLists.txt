graze_add_tests(tree bundles_test.cpp hard_input_test.cpp quick_build_test.cpp reshape_test.cpp
  sorting_network_test.cpp work_test.cpp)
target_link_libraries(test_tree PRIVATE graze::io)
