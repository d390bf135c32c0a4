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
  target_link_libraries(${target} PRIVATE graze::graze GTest::gmock GTest::gtest_main)
  gtest_discover_tests(${target} TEST_PREFIX ${layer}. DISCOVERY_MODE PRE_TEST)
endfunction()
include(GoogleTest)

add_subdirectory(samples)
add_subdirectory(boxes)
add_subdirectory(broadphase)


add_subdirectory(io)
