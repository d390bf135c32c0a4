target_sources(graze PRIVATE
  batch.cpp
  clash/curved.cpp
  clash/facet.cpp
  clash/far_point.cpp
  clash/flat_overlap.cpp
  clash/part.cpp
  clash/polygon.cpp
  clash/relations.cpp
  clash/surface.cpp
  clash/verdict.cpp
  compound.cpp
  depth/body.cpp
  depth/cells.cpp
  depth/depth.cpp
  depth/descent.cpp
  depth/escape.cpp
  depth/exact_fit.cpp
  depth/move_space.cpp
  depth/obstacle.cpp
  depth/outline.cpp
  depth/push_out.cpp
  depth/search.cpp
  depth/starts.cpp
  depth/walls.cpp
  distance.cpp
  intersects.cpp
  mass.cpp
  mesh_nearest.cpp
  mesh_overlap.cpp
  model.cpp
  motion/advance.cpp
  motion/first_hit.cpp
  motion/mesh_hit.cpp
  motion/motion.cpp
  motion/shells.cpp
  motion/time_of_impact.cpp
  pair_list.cpp
  probe.cpp
  ray_cast.cpp
  solid.cpp
  study.cpp
  tessellate.cpp
  version.cpp)
set_source_files_properties(version.cpp TARGET_DIRECTORY graze PROPERTIES
  COMPILE_DEFINITIONS GRAZE_VERSION="${PROJECT_VERSION}")

add_subdirectory(contacts)
