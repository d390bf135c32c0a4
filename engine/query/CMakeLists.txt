graze_add_unit(graze query
  batch.cpp
  solid.cpp
  bundles/bundle_pairs.cpp
  bundles/bundle_search.cpp
  collide/intersects.cpp
  collide/mesh_overlap.cpp
  collide/pair_list.cpp
  collide/self_overlap.cpp
  distance/distance.cpp
  distance/mesh_nearest.cpp
  distance/path_memory.cpp)

graze_add_unit(graze probes SCALAR
  probe/mesh_point.cpp
  probe/mesh_rays.cpp
  probe/point_distance.cpp
  probe/probe.cpp
  probe/ray_cast.cpp)

graze_add_unit(graze composite_queries SCALAR
  composite/parts_against.cpp
  composite/point_in_union.cpp
  composite/sampled_depth.cpp)

graze_add_unit(graze depth
  depth/blockers.cpp
  depth/body.cpp
  depth/cells.cpp
  depth/depth.cpp
  depth/descent.cpp
  depth/escape.cpp
  depth/exact_fit.cpp
  depth/move_space.cpp
  depth/near_pieces.cpp
  depth/obstacle.cpp
  depth/pockets.cpp
  depth/push_out.cpp
  depth/search.cpp
  depth/starts.cpp
  depth/walls.cpp)

graze_add_unit(graze contacts SCALAR
  contacts/bundle_contacts.cpp
  contacts/composite_contacts.cpp
  contacts/contacts.cpp
  contacts/convex_mesh.cpp
  contacts/convex_pair.cpp
  contacts/downhill.cpp
  contacts/grid_contacts.cpp
  contacts/local_overlap.cpp
  contacts/mesh_contacts.cpp
  contacts/mesh_pair.cpp
  contacts/near_surface.cpp
  contacts/normal_cones.cpp
  contacts/patches.cpp
  contacts/path_crossing.cpp
  contacts/sample_contacts.cpp
  contacts/seams.cpp
  contacts/supports.cpp
  contacts/tracking.cpp
  contacts/way_out.cpp)

graze_add_unit(graze motion
  motion/advance.cpp
  motion/bundle_hit.cpp
  motion/first_hit.cpp
  motion/mesh_hit.cpp
  motion/motion.cpp
  motion/shells.cpp
  motion/time_of_impact.cpp
  motion/turns.cpp)

graze_add_unit(graze clash
  clash/curved.cpp
  clash/exposed.cpp
  clash/facet.cpp
  clash/far_point.cpp
  clash/flat_overlap.cpp
  clash/interior.cpp
  clash/lengths.cpp
  clash/open_parts.cpp
  clash/part.cpp
  clash/polygon.cpp
  clash/relations.cpp
  clash/surface.cpp
  clash/verdict.cpp)
