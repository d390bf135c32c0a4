target_sources(graze PRIVATE
  indexed_mesh.cpp
  summary.cpp
  validate.cpp
  weld.cpp)
