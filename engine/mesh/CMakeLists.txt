graze_add_unit(graze mesh
  bundles.cpp
  cavities.cpp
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

graze_add_unit(graze seal COLD
  seal/fill_holes.cpp
  seal/orient_patches.cpp
  seal/relax_span.cpp
  seal/seal.cpp
  seal/weld_cracks.cpp
  seal/zip_cracks.cpp)
