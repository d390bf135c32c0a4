# Adds `<name>.cpp` as the program `demo_<name>`, and a test that runs it with the arguments that
# follow. A demo checks its own result, and fails through its exit status.
function(graze_add_demo name)
  add_executable(demo_${name} ${name}.cpp)
  graze_compile_options(demo_${name})
  target_link_libraries(demo_${name} PRIVATE graze::graze)
  add_test(NAME demo.${name} COMMAND demo_${name} ${ARGN})
endfunction()

graze_add_demo(moving_bodies)
graze_add_demo(robot_footprint)
graze_add_demo(own_simulator)

if(TARGET ompl_for_tests)
  graze_add_demo(plan_path ${PROJECT_SOURCE_DIR}/data/arm)
  target_compile_options(demo_plan_path PRIVATE -O0)
  target_link_libraries(demo_plan_path PRIVATE graze::io ompl_for_tests)
endif()
