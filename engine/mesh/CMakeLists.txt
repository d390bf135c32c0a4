target_sources(graze PRIVATE
  fit_obb.cpp
  indexed_mesh.cpp
  summary.cpp
  validate.cpp
  weld.cpp)
