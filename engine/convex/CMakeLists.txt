find_package(Qhull 8 REQUIRED CONFIG)
target_link_libraries(graze PRIVATE Qhull::qhull_r)

set(sources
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
  queries.cpp
  ray.cpp
  shapes.cpp
  simplex.cpp
  support_table.cpp
  vector.cpp)
target_sources(graze PRIVATE ${sources})

# Packing two of a vector's three coordinates costs more in shuffles and stalled loads than it saves.
# Files with options of their own would be left out of a unity build.
if(NOT CMAKE_UNITY_BUILD)
  set_source_files_properties(${sources} TARGET_DIRECTORY graze PROPERTIES
    COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()
