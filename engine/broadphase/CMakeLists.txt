target_sources(graze PRIVATE
  aabb_tree.cpp
  body.cpp
  body_index.cpp
  body_table.cpp
  bounding_box.cpp
  box_pack.cpp
  narrow_phase.cpp
  packed_tree.cpp
  pair_cache.cpp
  pair_sources.cpp
  scene.cpp
  scene_motion.cpp
  scene_queries.cpp
  scene_ray.cpp
  spatial_order.cpp)

# Highway compiles this once for every instruction set.
set_source_files_properties(box_pack.cpp TARGET_DIRECTORY graze PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON
  SKIP_UNITY_BUILD_INCLUSION ON)
