graze_add_tests(dynamics
  body_test.cpp
  contact_families_test.cpp
  fine_mesh_test.cpp
  flight_test.cpp
  heap_test.cpp
  joint_families_test.cpp
  joint_test.cpp
  physics_test.cpp
  rolling_test.cpp
  strain_test.cpp
  structures_test.cpp
  world_test.cpp)
target_link_libraries(test_dynamics PRIVATE hwy::hwy)
