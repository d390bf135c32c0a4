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
set_source_files_properties(${vector_sources} TARGET_DIRECTORY graze PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>
  SKIP_PRECOMPILE_HEADERS ON
  SKIP_UNITY_BUILD_INCLUSION ON)
