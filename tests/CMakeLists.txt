find_package(GTest REQUIRED)

# Adds the tests of one layer as the program `test_<layer>`, built from the sources that follow.
function(graze_add_tests layer)
  set(target test_${layer})
  add_executable(${target} ${ARGN})
  graze_compile_options(${target})
  # Tests spend their time in the library, so they are compiled for a quick build.
  target_compile_options(${target} PRIVATE -O1)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE GRAZE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE graze::graze_internals GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${target} TEST_PREFIX ${layer}. DISCOVERY_MODE PRE_TEST)
endfunction()
include(GoogleTest)

# Adds each script that follows as a test of the graze program, for Node.js's own test runner.
# Without Node.js they are listed as disabled.
find_program(GRAZE_NODE NAMES node nodejs)
function(graze_add_program_tests layer)
  if(NOT GRAZE_BUILD_PROGRAM)
    return()
  endif()
  foreach(script IN LISTS ARGN)
    cmake_path(GET script STEM name)
    add_test(NAME ${layer}.${name} COMMAND ${GRAZE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
    set_tests_properties(${layer}.${name} PROPERTIES ENVIRONMENT
      "GRAZE_PROGRAM=$<TARGET_FILE:graze_program>;GRAZE_SOURCE_DIR=${PROJECT_SOURCE_DIR}")
    if(NOT GRAZE_NODE)
      set_tests_properties(${layer}.${name} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

add_subdirectory(cli)
add_subdirectory(package)
add_subdirectory(viewer)

add_subdirectory(geometry)
add_subdirectory(samples)
add_subdirectory(boxes)
add_subdirectory(convex)
add_subdirectory(query)
add_subdirectory(contacts)
add_subdirectory(broadphase)
add_subdirectory(dynamics)


add_subdirectory(io)
add_subdirectory(study)
