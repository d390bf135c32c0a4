graze_add_tests(io formats_test.cpp load_test.cpp scenes_test.cpp triangulate_test.cpp)
target_link_libraries(test_io PRIVATE graze::io)
target_compile_definitions(test_io PRIVATE GRAZE_WITH_ASSIMP=$<BOOL:${GRAZE_WITH_ASSIMP}>)
