graze_add_unit(graze mesh
  copies.cpp
  edges.cpp
  fans.cpp
  features.cpp
  indexed_mesh.cpp
  pieces.cpp
  sides.cpp
  summary.cpp
  validate.cpp
  volume_moments.cpp
  weld.cpp)
