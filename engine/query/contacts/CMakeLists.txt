graze_add_scalar_sources(
  contacts.cpp
  convex_mesh.cpp
  local_overlap.cpp
  mesh_pair.cpp
  near_surface.cpp
  patches.cpp)
