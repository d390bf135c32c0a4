target_sources(graze PRIVATE
  bulk.cpp
  copies.cpp
  edges.cpp
  fans.cpp
  fit_obb.cpp
  indexed_mesh.cpp
  pieces.cpp
  relief.cpp
  sides.cpp
  summary.cpp
  validate.cpp
  weld.cpp)
