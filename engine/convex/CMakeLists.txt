find_package(Qhull 8 REQUIRED CONFIG)
target_link_libraries(graze PRIVATE Qhull::qhull_r)

graze_add_scalar_sources(
  closed_forms.cpp
  convex.cpp
  depth.cpp
  descent.cpp
  exact.cpp
  face.cpp
  gjk.cpp
  half_space.cpp
  hull.cpp
  hull_faces.cpp
  hull_surface.cpp
  newton.cpp
  polytope.cpp
  primitives.cpp
  qhull_run.cpp
  queries.cpp
  ray.cpp
  shapes.cpp
  simplex.cpp
  support_table.cpp
  vector.cpp)
