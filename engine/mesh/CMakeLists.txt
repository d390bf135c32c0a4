graze_add_unit(graze mesh
  bulk.cpp
  copies.cpp
  edges.cpp
  fans.cpp
  indexed_mesh.cpp
  pieces.cpp
  relief.cpp
  sides.cpp
  summary.cpp
  validate.cpp
  weld.cpp)
