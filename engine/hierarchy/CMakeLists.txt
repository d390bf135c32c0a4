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
# These checks would keep every lane in memory, and make each walk take minutes to compile.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*(address|undefined)")
  list(APPEND vector_options -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
    -fno-sanitize-address-use-after-scope)
endif()
set_source_files_properties(${vector_sources} TARGET_DIRECTORY graze PROPERTIES
  COMPILE_OPTIONS "${vector_options}"
  SKIP_PRECOMPILE_HEADERS ON
  SKIP_UNITY_BUILD_INCLUSION ON)
