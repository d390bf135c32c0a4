find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy 1.0 REQUIRED)

# What tests/study checks too. Nothing here needs a peer or Google Benchmark.
add_library(bench_logic STATIC
  convex/workloads.cpp
  report/comparison.cpp
  study/convergence.cpp
  study/operation_count.cpp
  study/scenes.cpp
  workloads/poses.cpp)
graze_compile_options(bench_logic)
set_target_properties(bench_logic PROPERTIES UNITY_BUILD ON)
target_compile_options(bench_logic PRIVATE -O1)
target_include_directories(bench_logic
  PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests
  PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(bench_logic PUBLIC graze_samples PRIVATE hwy::hwy)

if(NOT GRAZE_BUILD_BENCHMARKS)
  return()
endif()

set(GRAZE_COAL_PREFIX "" CACHE PATH "A conda prefix that holds Coal; without it Coal is left out")

find_package(benchmark REQUIRED)
find_package(fcl REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_library(bench_harness STATIC harness/markdown.cpp harness/records.cpp harness/suite.cpp)
graze_compile_options(bench_harness)
target_compile_options(bench_harness PRIVATE -O1)
target_include_directories(bench_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_harness
  PUBLIC benchmark::benchmark
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

function(graze_add_bench_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PEER;UNTIMED" "" "SOURCES;LIBRARIES")
  add_executable(bench_${name} ${arg_SOURCES})
  target_link_libraries(bench_${name} PRIVATE bench_harness ${arg_LIBRARIES})
  # A peer's inline code is not held to Graze's rules of rounding.
  if(NOT arg_PEER)
    graze_compile_options(bench_${name})
  endif()
  if(arg_UNTIMED)
    target_compile_options(bench_${name} PRIVATE -O1)
  endif()
endfunction()

graze_add_bench_program(workloads UNTIMED
  SOURCES distance/workloads.cpp motion/workloads.cpp scenes/workloads.cpp workloads/main.cpp
  LIBRARIES bench_logic graze::io robot_cell)
graze_add_bench_program(report UNTIMED SOURCES report/main.cpp LIBRARIES bench_logic fmt::fmt)

graze_add_bench_program(study UNTIMED
  SOURCES study/claims.cpp study/costs.cpp study/main.cpp study/plot.cpp
  LIBRARIES bench_logic fmt::fmt TBB::tbb)
set_target_properties(bench_study PROPERTIES UNITY_BUILD ON)

graze_add_bench_program(scaling UNTIMED SOURCES scaling/main.cpp scaling/mesh_files.cpp
  LIBRARIES graze::io graze_samples fmt::fmt TBB::tbb)
target_include_directories(bench_scaling PRIVATE ${PROJECT_SOURCE_DIR}/tests)

graze_add_bench_program(graze SOURCES graze/main.cpp
  LIBRARIES graze::graze hwy::hwy robot_cell TBB::tbb)

# Each peer has a program of its own: FCL and Coal link different OctoMaps, and crash together.
graze_add_bench_program(fcl PEER SOURCES fcl/main.cpp LIBRARIES fcl robot_chain)

find_package(Bullet MODULE REQUIRED)
graze_add_bench_program(bullet PEER SOURCES bullet/main.cpp LIBRARIES ${BULLET_LIBRARIES})
target_include_directories(bench_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})

find_package(embree 3 REQUIRED)
graze_add_bench_program(embree PEER SOURCES embree/main.cpp LIBRARIES embree)

# Coal's CMake package would bring the prefix's Qhull and Assimp into the rest of the build.
if(GRAZE_COAL_PREFIX)
  graze_add_bench_program(coal PEER
    SOURCES coal/main.cpp
    LIBRARIES Eigen3::Eigen robot_chain
      ${GRAZE_COAL_PREFIX}/lib/libcoal.so ${GRAZE_COAL_PREFIX}/lib/libstdc++.so)
  target_include_directories(bench_coal SYSTEM PRIVATE ${GRAZE_COAL_PREFIX}/include)
endif()

add_subdirectory(dynamics)
