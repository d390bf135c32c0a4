graze_add_tests(robot ../support/allocations.cpp
  arm_cell_test.cpp checker_test.cpp edges_test.cpp kinematics_test.cpp maps_test.cpp
  robot_world_test.cpp ../io/robot/load_robot_test.cpp)
target_link_libraries(test_robot PRIVATE graze::io)

if(TARGET ompl_for_tests)
  target_sources(test_robot PRIVATE ompl_test.cpp)
  target_link_libraries(test_robot PRIVATE ompl_for_tests)
endif()
