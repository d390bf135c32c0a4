graze_add_unit(graze tree
  build/build.cpp
  build/collapse.cpp
  build/forest.cpp
  build/hierarchy.cpp
  earliest/straight_sweep.cpp
  model_frame.cpp
  nearest/nearest_search.cpp
  proximity/facing_walk.cpp
  relative_frames.cpp)

graze_add_vector_unit(tree_build
  build/split.cpp
  build/fit.cpp
  build/pack.cpp
  build/refit.cpp
  build/reshape.cpp
  extent/tree_extent.cpp
  lanes/vector_target.cpp)

graze_add_vector_unit(distance_walks
  earliest/earliest_walk.cpp
  proximity/feature_sieve.cpp
  proximity/gap_walk.cpp
  proximity/near_walk.cpp
  proximity/support_walk.cpp
  nearest/nearest_walk.cpp)

# In these, floats only choose what goes to the exact test, so their rounding shows in no answer.
graze_add_vector_unit(exact_walks FUSED SCALAR SCHEDULED
  overlap/overlap_walk.cpp
  overlap/path_walk.cpp
  overlap/sorting_network.cpp)

graze_add_vector_unit(one_mesh_walks FUSED SCALAR SCHEDULED
  point/point_walk.cpp
  ray/aim_rays.cpp
  ray/piercings.cpp
  ray/ray_walk.cpp
  self/self_walk.cpp)
