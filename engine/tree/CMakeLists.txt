graze_add_unit(graze tree
  build/build.cpp
  build/collapse.cpp
  build/forest.cpp
  build/hierarchy.cpp
  earliest/straight_sweep.cpp
  model_frame.cpp
  nearest/nearest_search.cpp
  ray/tree_ray.cpp
  relative_frames.cpp)

graze_add_vector_sources(
  build/fit.cpp
  build/split.cpp
  earliest/earliest_walk.cpp
  extent/tree_extent.cpp
  lanes/vector_target.cpp
  nearest/nearest_walk.cpp
  overlap/overlap_walk.cpp
  proximity/feature_sieve.cpp
  proximity/near_walk.cpp
  ray/ray_walk.cpp)
