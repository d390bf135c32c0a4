find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy 1.0 REQUIRED)

# What tests/study checks too. Nothing here needs a peer.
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

# A peer whose prefix is empty is left out. scripts/bench sets all of these.
set(GRAZE_FCL_PREFIX "" CACHE PATH "A conda prefix that holds FCL")
set(GRAZE_COAL_PREFIX "" CACHE PATH "A conda prefix that holds Coal")
set(GRAZE_PINOCCHIO_PREFIX "" CACHE PATH "A conda prefix that holds Pinocchio")
set(GRAZE_EMBREE_PREFIX "" CACHE PATH "A conda prefix that holds Embree 4")
set(GRAZE_JOLT_PREFIX "" CACHE PATH "A conda prefix that holds Jolt")
set(GRAZE_MUJOCO_PREFIX "" CACHE PATH "A conda prefix that holds MuJoCo")
set(GRAZE_VAMP_SOURCE "" CACHE PATH "The unpacked source of vamp-planner")
set(GRAZE_BASELINE "" CACHE PATH "Another checkout of Graze, built by its scripts/run")

find_package(Bullet MODULE REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_library(bench_harness STATIC
  dynamics/engine.cpp harness/markdown.cpp harness/records.cpp harness/suite.cpp)
graze_compile_options(bench_harness)
set_target_properties(bench_harness PROPERTIES UNITY_BUILD ON)
target_compile_options(bench_harness PRIVATE -O1)
target_include_directories(bench_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bench_harness PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

# CONDA names the prefix that holds a PEER. An UNTIMED program's own code is not measured.
function(graze_add_bench_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "PEER;UNTIMED" "CONDA" "SOURCES;LIBRARIES")
  add_executable(bench_${name} ${arg_SOURCES})
  target_link_libraries(bench_${name} PRIVATE bench_harness ${arg_LIBRARIES})
  set_target_properties(bench_${name} PROPERTIES UNITY_BUILD ON)
  if(arg_PEER)
    # A peer's inline code is not held to Graze's rules of rounding, and runs no assertions.
    target_compile_options(bench_${name} PRIVATE -O3 -DNDEBUG)
  else()
    graze_compile_options(bench_${name})
  endif()
  if(arg_UNTIMED)
    target_compile_options(bench_${name} PRIVATE -O1)
  endif()
  # The peers' CMake packages would bring a prefix's other libraries into the rest of the build.
  if(arg_CONDA)
    target_include_directories(bench_${name} SYSTEM PRIVATE ${arg_CONDA}/include)
    target_link_directories(bench_${name} PRIVATE ${arg_CONDA}/lib)
  endif()
endfunction()

graze_add_bench_program(workloads UNTIMED
  SOURCES distance/workloads.cpp dynamics/jointed_piles.cpp dynamics/workloads.cpp
    motion/workloads.cpp robots/workloads.cpp scenes/workloads.cpp workloads/main.cpp
  LIBRARIES bench_logic graze::io)
target_compile_definitions(bench_workloads PRIVATE
  GRAZE_SCENES_DIR="${PROJECT_SOURCE_DIR}/data/scenes")

graze_add_bench_program(report UNTIMED
  SOURCES report/baseline_table.cpp report/joint_errors.cpp report/main.cpp report/step_table.cpp
  LIBRARIES bench_logic fmt::fmt)

graze_add_bench_program(study UNTIMED
  SOURCES study/claims.cpp study/costs.cpp study/main.cpp study/plot.cpp
  LIBRARIES bench_logic fmt::fmt TBB::tbb)

graze_add_bench_program(scaling UNTIMED SOURCES scaling/main.cpp scaling/mesh_files.cpp
  LIBRARIES graze::io graze_samples fmt::fmt TBB::tbb)
target_include_directories(bench_scaling PRIVATE ${PROJECT_SOURCE_DIR}/tests)

# The same sources time this build of Graze and the baseline, so they use only the public headers.
function(graze_add_timed_programs name library)
  graze_add_bench_program(${name}
    SOURCES graze/main.cpp LIBRARIES ${library} hwy::hwy TBB::tbb)
  graze_add_bench_program(${name}_world UNTIMED
    SOURCES dynamics/graze_world.cpp LIBRARIES ${library} hwy::hwy TBB::tbb)
endfunction()

graze_add_timed_programs(graze graze::graze)

if(GRAZE_BASELINE)
  find_package(Qhull REQUIRED CONFIG)
  add_library(baseline_graze STATIC IMPORTED)
  set_target_properties(baseline_graze PROPERTIES
    IMPORTED_LOCATION ${GRAZE_BASELINE}/build/release/engine/libgraze.a
    INTERFACE_INCLUDE_DIRECTORIES ${GRAZE_BASELINE}/include
    INTERFACE_LINK_LIBRARIES "Eigen3::Eigen;Qhull::qhull_r;TBB::tbb;hwy::hwy")
  graze_add_timed_programs(baseline baseline_graze)
endif()

graze_add_bench_program(sensor_workloads UNTIMED
  SOURCES robots/workloads.cpp sensors/workloads.cpp
  LIBRARIES bench_logic graze::io)
graze_add_bench_program(graze_sensors SOURCES sensors/graze.cpp
  LIBRARIES graze::graze hwy::hwy TBB::tbb)
graze_add_bench_program(nanoflann PEER SOURCES sensors/nanoflann.cpp)

# Each peer has a program of its own: FCL and Coal crash together.
if(GRAZE_EMBREE_PREFIX)
  graze_add_bench_program(embree PEER CONDA ${GRAZE_EMBREE_PREFIX}
    SOURCES embree/main.cpp LIBRARIES -lembree4)
endif()

# Debian's CGAL is headers on top of GMP. Its CMake package would change the project's flags.
graze_add_bench_program(cgal PEER SOURCES cgal/main.cpp LIBRARIES -lmpfr -lgmp)
target_compile_options(bench_cgal PRIVATE -frounding-math)
# The lint's Clang refuses the mesh iterators of CGAL 5.5.
set_target_properties(bench_cgal PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(system_bullet INTERFACE IMPORTED)
target_include_directories(system_bullet INTERFACE ${BULLET_INCLUDE_DIRS})
target_link_libraries(system_bullet INTERFACE ${BULLET_LIBRARIES})
graze_add_bench_program(bullet PEER SOURCES bullet/main.cpp LIBRARIES system_bullet)
graze_add_bench_program(bullet_world PEER SOURCES dynamics/bullet_world.cpp LIBRARIES system_bullet)

# Debian's FCL has Eigen's assertions compiled in, which slow it down.
if(GRAZE_FCL_PREFIX)
  set(fcl_libraries Eigen3::Eigen -lfcl -lccd -loctomap -loctomath)
  graze_add_bench_program(fcl PEER CONDA ${GRAZE_FCL_PREFIX}
    SOURCES fcl/main.cpp LIBRARIES ${fcl_libraries})
  graze_add_bench_program(fcl_porting PEER UNTIMED CONDA ${GRAZE_FCL_PREFIX}
    SOURCES porting/fcl.cpp LIBRARIES ${fcl_libraries})
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # FCL's CMake package asks for this. Wider vectors would change Eigen's alignment under it.
    target_compile_options(bench_fcl PRIVATE -mssse3)
  endif()
endif()

if(GRAZE_COAL_PREFIX)
  graze_add_bench_program(coal PEER CONDA ${GRAZE_COAL_PREFIX}
    SOURCES coal/main.cpp LIBRARIES Eigen3::Eigen -lcoal)
  graze_add_bench_program(coal_sensors PEER CONDA ${GRAZE_COAL_PREFIX}
    SOURCES sensors/coal.cpp LIBRARIES Eigen3::Eigen -lcoal -loctomap -loctomath)
  target_compile_definitions(bench_coal_sensors PRIVATE COAL_HAS_OCTOMAP
    OCTOMAP_MAJOR_VERSION=1 OCTOMAP_MINOR_VERSION=10 OCTOMAP_PATCH_VERSION=0)
  graze_add_bench_program(coal_porting PEER UNTIMED CONDA ${GRAZE_COAL_PREFIX}
    SOURCES porting/coal.cpp LIBRARIES Eigen3::Eigen -lcoal)
endif()

if(GRAZE_PINOCCHIO_PREFIX)
  graze_add_bench_program(pinocchio PEER CONDA ${GRAZE_PINOCCHIO_PREFIX}
    SOURCES pinocchio/main.cpp
    LIBRARIES Eigen3::Eigen -lpinocchio_collision -lpinocchio_default -lcoal -lboost_serialization)
  target_compile_definitions(bench_pinocchio PRIVATE BOOST_MPL_LIMIT_LIST_SIZE=30
    BOOST_MPL_LIMIT_VECTOR_SIZE=30 COAL_DISABLE_HPP_FCL_WARNINGS
    PINOCCHIO_ENABLE_TEMPLATE_INSTANTIATION PINOCCHIO_WITH_HPP_FCL)
endif()

if(GRAZE_JOLT_PREFIX)
  graze_add_bench_program(jolt_world PEER CONDA ${GRAZE_JOLT_PREFIX}
    SOURCES dynamics/jolt_world.cpp LIBRARIES -lJolt)
  target_compile_definitions(bench_jolt_world PRIVATE
    JPH_CROSS_PLATFORM_DETERMINISTIC JPH_OBJECT_STREAM JPH_SHARED_LIBRARY)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(bench_jolt_world PRIVATE -mavx2 -mbmi -mf16c -mlzcnt -mpopcnt)
  endif()
endif()

if(GRAZE_MUJOCO_PREFIX)
  graze_add_bench_program(mujoco_world PEER CONDA ${GRAZE_MUJOCO_PREFIX}
    SOURCES dynamics/mujoco_world.cpp LIBRARIES -lmujoco)
endif()

# VAMP's checks are headers, and these are its own flags. Graze only judges its paths afterwards.
if(GRAZE_VAMP_SOURCE)
  graze_add_bench_program(vamp PEER SOURCES vamp/main.cpp LIBRARIES graze::graze)
  target_include_directories(bench_vamp SYSTEM PRIVATE ${GRAZE_VAMP_SOURCE}/src/impl)
  target_compile_options(bench_vamp PRIVATE -march=native -fno-math-errno -fno-signed-zeros
    -fno-trapping-math -ffp-contract=fast -fassociative-math -flax-vector-conversions)
endif()
