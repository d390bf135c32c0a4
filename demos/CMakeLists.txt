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

set(panda_folder ${PROJECT_SOURCE_DIR}/../shared/data/robot)
graze_add_demo(panda ${panda_folder})
find_package(Threads REQUIRED)
target_link_libraries(demo_panda PRIVATE robot_cell graze::io Threads::Threads)
if(NOT EXISTS ${panda_folder}/chain.json)
  set_tests_properties(demo.panda PROPERTIES DISABLED ON)
endif()
graze_add_demo(own_simulator)
