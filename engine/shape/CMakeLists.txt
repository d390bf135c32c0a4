graze_add_unit(graze shape
  bounds.cpp
  composite/composite.cpp
  composite/compound.cpp
  insides.cpp
  mass.cpp
  model/group_features.cpp
  model/inside.cpp
  model/model.cpp
  model/model_cache.cpp
  model/model_moments.cpp
  model/outline.cpp
  tessellate.cpp)
