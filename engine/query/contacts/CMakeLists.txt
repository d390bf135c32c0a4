target_sources(graze PRIVATE
  contacts.cpp
  convex_mesh.cpp
  local_overlap.cpp
  mesh_pair.cpp
  near_surface.cpp
  patches.cpp)
