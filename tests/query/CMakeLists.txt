graze_add_tests(query ../support/allocations.cpp
  collide/collision_test.cpp collide/self_test.cpp distance/cache_test.cpp
  distance/distance_test.cpp)
target_link_libraries(test_query PRIVATE graze::io)

graze_add_tests(depth depth/depth_test.cpp)
target_link_libraries(test_depth PRIVATE graze::io)

graze_add_tests(contacts contacts/contacts_test.cpp contacts/cubes_test.cpp
  contacts/downhill_test.cpp contacts/floats_test.cpp contacts/path_test.cpp
  contacts/round_shapes_test.cpp contacts/seams_test.cpp contacts/sheets_test.cpp
  contacts/solid_meshes_test.cpp)
graze_add_tests(motion motion/motion_test.cpp motion/turns_test.cpp)
graze_add_tests(probe ../support/allocations.cpp
  probe/mesh_probes_test.cpp probe/probe_test.cpp probe/solids_test.cpp)
graze_add_tests(clash clash/assembly_test.cpp clash/clash_test.cpp clash/interference_test.cpp)
graze_add_tests(invariants invariants/invariants_test.cpp)
