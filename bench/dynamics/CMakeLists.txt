set(GRAZE_JOLT_PREFIX "" CACHE PATH "A conda prefix that holds Jolt; without it Jolt is left out")

target_sources(bench_harness PRIVATE step_record.cpp)

add_library(bench_piles STATIC piles.cpp run_piles.cpp)
graze_compile_options(bench_piles)
set_target_properties(bench_piles PROPERTIES UNITY_BUILD ON)
target_compile_options(bench_piles PRIVATE -O1)
target_compile_definitions(bench_piles PRIVATE GRAZE_SCENES_DIR="${PROJECT_SOURCE_DIR}/data/scenes")
target_include_directories(bench_piles PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_piles
  PRIVATE bench_harness graze::graze graze::io nlohmann_json::nlohmann_json)

# The programs go beside the others.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/..)

graze_add_bench_program(graze_world UNTIMED
  SOURCES graze_world.cpp LIBRARIES bench_piles graze::graze hwy::hwy TBB::tbb)

find_package(Bullet MODULE REQUIRED)
graze_add_bench_program(bullet_world PEER
  SOURCES bullet_world.cpp LIBRARIES bench_piles ${BULLET_LIBRARIES})
target_include_directories(bench_bullet_world SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})

# Jolt's CMake package would define the profiler and debug renderer, which its library lacks.
if(GRAZE_JOLT_PREFIX)
  graze_add_bench_program(jolt_world PEER
    SOURCES jolt_world.cpp
    LIBRARIES bench_piles ${GRAZE_JOLT_PREFIX}/lib/libJolt.so ${GRAZE_JOLT_PREFIX}/lib/libstdc++.so)
  target_include_directories(bench_jolt_world SYSTEM PRIVATE ${GRAZE_JOLT_PREFIX}/include)
  target_compile_definitions(bench_jolt_world PRIVATE
    JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM JPH_SHARED_LIBRARY NDEBUG)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(bench_jolt_world PRIVATE -mavx2 -mbmi -mf16c -mlzcnt -mpopcnt)
  endif()
endif()
