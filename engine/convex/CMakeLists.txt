find_package(Qhull 8 REQUIRED CONFIG)
target_link_libraries(graze PRIVATE Qhull::qhull_r)

graze_add_unit(graze convex SCALAR
  closed_forms.cpp
  column.cpp
  convex.cpp
  exact.cpp
  face.cpp
  half_space.cpp
  hull/hull.cpp
  hull/hull_faces.cpp
  hull/hull_surface.cpp
  hull/qhull_run.cpp
  hull/support_table.cpp
  primitives.cpp
  queries.cpp
  ray.cpp
  search/depth.cpp
  search/descent.cpp
  search/gjk.cpp
  search/newton.cpp
  search/polytope.cpp
  search/simplex.cpp
  shapes.cpp
  vector.cpp)
