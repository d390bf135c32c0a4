graze_add_unit(graze scene
  assembly.cpp
  body.cpp
  body_table.cpp
  broad/body_index.cpp
  broad/few_bodies.cpp
  broad/packed_tree.cpp
  broad/pair_cache.cpp
  broad/spatial_order.cpp
  narrow/narrow_phase.cpp
  narrow/pair_sources.cpp
  narrow/scene_motion.cpp
  narrow/scene_queries.cpp
  narrow/scene_ray.cpp
  scene.cpp)

graze_add_vector_unit(box_pack
  broad/box_pack.cpp)
