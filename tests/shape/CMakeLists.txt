graze_add_tests(shape mass_test.cpp model_test.cpp)
graze_add_tests(sensors ../support/allocations.cpp
  point_distance_test.cpp refit_test.cpp sensor_queries_test.cpp sensor_shapes_test.cpp)
