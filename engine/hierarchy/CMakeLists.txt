# Highway compiles each of these once for every instruction set.
set(vector_sources
  binary_walk.cpp
  earliest_walk.cpp
  feature_sieve.cpp
  fit.cpp
  near_walk.cpp
  nearest_walk.cpp
  overlap_walk.cpp
  ray_walk.cpp
  split.cpp
  tree_extent.cpp
  vector_target.cpp)

target_sources(graze PRIVATE
  ${vector_sources}
  binary_tree.cpp
  build.cpp
  collapse.cpp
  forest.cpp
  hierarchy.cpp
  model_frame.cpp
  nearest_search.cpp
  relative_frames.cpp
  straight_sweep.cpp
  tree_ray.cpp)

# Lane types stay in registers only once their small loops are unrolled.
set(vector_options $<$<NOT:$<CONFIG:Debug>>:-O3>)
# The lanes are 256 bits wide. Left alone, a compiler copies nodes with 512-bit moves, for which
# some Intel processors lower their clock by a sixth.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mprefer-vector-width=256 GRAZE_HAS_VECTOR_WIDTH)
check_cxx_compiler_flag("-mmove-max=256 -mstore-max=256" GRAZE_HAS_MOVE_WIDTH)
if(GRAZE_HAS_VECTOR_WIDTH AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND vector_options -mprefer-vector-width=256)
  # clang-tidy reads the commands of a unity build, and does not know these two.
  if(GRAZE_HAS_MOVE_WIDTH AND NOT CMAKE_UNITY_BUILD)
    list(APPEND vector_options -mmove-max=256 -mstore-max=256)
  endif()
endif()
# These checks would keep every lane in memory, and make each walk take minutes to compile.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*(address|undefined)")
  list(APPEND vector_options -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
    -fno-sanitize-address-use-after-scope)
endif()
set_source_files_properties(${vector_sources} TARGET_DIRECTORY graze PROPERTIES
  COMPILE_OPTIONS "${vector_options}"
  SKIP_PRECOMPILE_HEADERS ON
  SKIP_UNITY_BUILD_INCLUSION ON)
