find_package(GTest 1.11 REQUIRED)
find_package(hwy 1.0 REQUIRED)
find_package(TBB REQUIRED)

# What every test program is compiled with.
function(graze_test_options target)
  graze_compile_options(${target})
  # Tests spend their time in the library, so they are compiled for a quick build.
  target_compile_options(${target} PRIVATE -O1)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE GRAZE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE
    graze::graze graze_samples hwy::hwy TBB::tbb GTest::gmock GTest::gtest_main)
  set_target_properties(${target} PROPERTIES GRAZE_USES_INTERNALS ON)
endfunction()

if(GRAZE_PRECOMPILE_HEADERS)
  # A program, so that it has the same flags as those that reuse its headers.
  file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
  add_executable(precompiled_for_tests ${CMAKE_CURRENT_BINARY_DIR}/nothing.cpp)
  graze_test_options(precompiled_for_tests)
  graze_precompile_headers(precompiled_for_tests <gmock/gmock.h> <random>)
endif()

# Adds the tests of one layer as the program `test_<layer>`, built from the sources that follow.
function(graze_add_tests layer)
  set(target test_${layer})
  add_executable(${target} ${ARGN})
  graze_test_options(${target})
  if(GRAZE_JOIN_SOURCES)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  if(GRAZE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM precompiled_for_tests)
  endif()
  gtest_discover_tests(${target} TEST_PREFIX ${layer}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60)
endfunction()
include(GoogleTest)

# Adds each script that follows as a test of the graze program, for Node.js's own test runner.
# Without Node.js they are listed as disabled.
find_program(GRAZE_NODE NAMES node nodejs)
set(program_under_test $<TARGET_FILE:graze_program>)
if(GRAZE_BUILD_PROGRAM AND CMAKE_CROSSCOMPILING_EMULATOR)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  file(GENERATE OUTPUT graze
    CONTENT "#!/bin/sh\nexec '${emulator}' '${program_under_test}' \"$@\"\n"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(program_under_test ${CMAKE_CURRENT_BINARY_DIR}/graze)
endif()
function(graze_add_program_tests layer)
  if(NOT GRAZE_BUILD_PROGRAM)
    return()
  endif()
  foreach(script IN LISTS ARGN)
    cmake_path(GET script STEM name)
    add_test(NAME ${layer}.${name} COMMAND ${GRAZE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
    set_tests_properties(${layer}.${name} PROPERTIES ENVIRONMENT
      "GRAZE_PROGRAM=${program_under_test};GRAZE_SOURCE_DIR=${PROJECT_SOURCE_DIR}")
    if(NOT GRAZE_NODE)
      set_tests_properties(${layer}.${name} PROPERTIES DISABLED ON)
    endif()
  endforeach()
endfunction()

# These use Graze from outside.
foreach(folder IN ITEMS cli layers docs package viewer)
  add_subdirectory(${folder})
endforeach()

# These mirror the folders of engine/.
foreach(layer IN ITEMS base geometry mesh convex boxes tree shape query study scene dynamics robot io)
  add_subdirectory(${layer})
endforeach()

add_subdirectory(samples)
add_subdirectory(threads)
