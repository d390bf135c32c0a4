find_package(Qhull 8 REQUIRED CONFIG)
target_link_libraries(graze PRIVATE Qhull::qhull_r)

target_sources(graze PRIVATE
  closed_forms.cpp
  convex.cpp
  depth.cpp
  descent.cpp
  exact.cpp
  gjk.cpp
  half_space.cpp
  hull.cpp
  hull_surface.cpp
  newton.cpp
  polytope.cpp
  queries.cpp
  ray.cpp
  shapes.cpp
  simplex.cpp
  support_table.cpp
  vector.cpp)
