target_sources(graze PRIVATE
  bulk.cpp
  edges.cpp
  fit_obb.cpp
  indexed_mesh.cpp
  pieces.cpp
  relief.cpp
  sides.cpp
  summary.cpp
  validate.cpp
  weld.cpp)
