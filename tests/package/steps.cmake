# The steps that the package tests share. Any that fails ends the test.
cmake_minimum_required(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/symbols.cmake)

file(REMOVE_RECURSE ${WORK_DIR})
set(sample_mesh ${SOURCE_DIR}/data/meshes/chain_link.obj)

set(without_test_packages GTest CGAL benchmark fcl)
set(without_program_packages CLI11 fmt)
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

function(make_package generator pattern result)
  run(${CMAKE_CPACK_COMMAND} --config ${BUILD_DIR}/CPackConfig.cmake -C ${CONFIG} -G ${generator}
    -B ${WORK_DIR})
  file(GLOB package ${WORK_DIR}/${pattern})
  set(${result} ${package} PARENT_SCOPE)
endfunction()

# The installed program collides two meshes, and a consumer with these flags finds the libraries.
function(check_installation prefix flags)
  execute_process(COMMAND ${prefix}/bin/graze collide ${sample_mesh} ${sample_mesh}
    --position 0.1,0.1,0.1 --json OUTPUT_VARIABLE answer)
  string(JSON pair_count GET "${answer}" pair_count)
  if(NOT pair_count GREATER 0)
    message(FATAL_ERROR "graze collide answered ${answer}")
  endif()

  file(GLOB_RECURSE package_files ${prefix}/*.cmake)
  foreach(file IN LISTS package_files)
    file(READ ${file} text)
    string(FIND "${text}" ${SOURCE_DIR}/ position)
    if(NOT position EQUAL -1)
      message(SEND_ERROR "${file} refers to the checkout")
    endif()
  endforeach()

  check_symbols(${prefix})
  build_and_run_consumer(${flags} -DCMAKE_PREFIX_PATH=${prefix})
endfunction()
