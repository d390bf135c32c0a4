graze_add_tests(scene scene_search_test.cpp scene_test.cpp)
