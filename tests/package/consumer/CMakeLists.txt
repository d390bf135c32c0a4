cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(GRAZE_REPOSITORY)
  # A parent's own tests must not bring in Graze's.
  include(CTest)
  include(FetchContent)
  FetchContent_Declare(graze GIT_REPOSITORY ${GRAZE_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(graze)
else()
  find_package(graze 0.1 REQUIRED)
  add_custom_target(run_program ALL graze::program --version)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE graze::graze graze::io)
