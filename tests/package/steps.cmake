# The steps that the package tests share. Any that fails ends the test.
file(REMOVE_RECURSE ${WORK_DIR})
set(sample_mesh ${SOURCE_DIR}/data/meshes/chain_link.obj)

set(without_test_packages GTest CGAL benchmark fcl)
set(without_program_packages CLI11 fmt nlohmann_json)
list(TRANSFORM without_test_packages REPLACE "(.+)" "-DCMAKE_DISABLE_FIND_PACKAGE_\\1=ON")
list(TRANSFORM without_program_packages REPLACE "(.+)" "-DCMAKE_DISABLE_FIND_PACKAGE_\\1=ON")

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(configure source)
  run(${CMAKE_COMMAND} -S ${source} -B ${WORK_DIR}/build -G ${GENERATOR} --no-warn-unused-cli
    -DCMAKE_CXX_COMPILER=${COMPILER} ${without_test_packages} ${ARGN})
endfunction()

function(build_and_run_consumer flags)
  configure(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/consumer
    "-DCMAKE_CXX_FLAGS=${FLAGS} ${flags}" ${without_program_packages} ${ARGN})
  run(${CMAKE_COMMAND} --build ${WORK_DIR}/build --parallel 2)
  run(${WORK_DIR}/build/consumer ${sample_mesh})
endfunction()
