graze_add_tests(mesh seal_test.cpp)
target_link_libraries(test_mesh PRIVATE graze::io)
