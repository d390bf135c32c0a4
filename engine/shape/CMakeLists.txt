graze_add_unit(graze shape
  bounds.cpp
  insides.cpp
  mass.cpp
  model/group_features.cpp
  model/inside.cpp
  model/model.cpp
  model/model_cache.cpp
  model/model_moments.cpp
  model/outline.cpp
  model/refit_model.cpp
  tessellate.cpp)

graze_add_unit(graze composites
  composite/composite.cpp
  composite/compound.cpp
  composite/grid.cpp
  composite/height_field.cpp
  composite/octree.cpp
  composite/part_list.cpp
  composite/point_cloud.cpp
  composite/voxels.cpp)

graze_add_vector_unit(hull_extent
  hull_extent.cpp)
