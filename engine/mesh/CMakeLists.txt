graze_add_unit(graze mesh
  copies.cpp
  edges.cpp
  fans.cpp
  features.cpp
  indexed_mesh.cpp
  pieces.cpp
  seal/fill_holes.cpp
  seal/orient_patches.cpp
  seal/seal.cpp
  seal/zip_cracks.cpp
  sides.cpp
  summary.cpp
  validate.cpp
  volume_moments.cpp
  weld.cpp)
