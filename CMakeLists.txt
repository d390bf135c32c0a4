cmake_minimum_required(VERSION 3.25)
project(graze VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Exact collision queries on raw triangle meshes")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  option(BUILD_TESTING "Build the tests and demos" ON)
endif()
option(GRAZE_BUILD_PROGRAM "Build the graze program" ${PROJECT_IS_TOP_LEVEL})
option(GRAZE_INSTALL "Add Graze to what is installed" ${PROJECT_IS_TOP_LEVEL})
option(GRAZE_BUILD_BENCHMARKS "Build the benchmarks, which need FCL and Google Benchmark" OFF)
option(GRAZE_BUILD_FUZZERS "Build the libFuzzer targets, which need Clang" OFF)
option(GRAZE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/compile_options.cmake)
include(cmake/libraries.cmake)

add_subdirectory(engine)

if(GRAZE_BUILD_PROGRAM)
  add_subdirectory(engine/cli)
endif()

if(GRAZE_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()

if(GRAZE_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/packages.cmake)
  endif()
endif()

if(GRAZE_BUILD_BENCHMARKS OR (PROJECT_IS_TOP_LEVEL AND BUILD_TESTING))
  add_subdirectory(data/generator)
  add_subdirectory(demos/robot)
  add_subdirectory(bench)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(demos)
endif()
