graze_add_tests(io
  mesh/formats_test.cpp mesh/load_test.cpp mesh/scenes_test.cpp mesh/triangulate_test.cpp)
target_link_libraries(test_io PRIVATE graze::io)
target_compile_definitions(test_io PRIVATE GRAZE_WITH_ASSIMP=$<BOOL:${GRAZE_WITH_ASSIMP}>)

graze_add_tests(scene_files scene/load_scene_test.cpp scene/save_scene_test.cpp)
target_link_libraries(test_scene_files PRIVATE graze::io)
