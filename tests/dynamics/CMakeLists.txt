graze_add_tests(dynamics physics_test.cpp world_test.cpp)
