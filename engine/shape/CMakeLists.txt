graze_add_unit(graze shape
  bounds.cpp
  composite/ball_tree.cpp
  composite/composite.cpp
  composite/compound.cpp
  mass.cpp
  model/group_features.cpp
  model/inside.cpp
  model/model.cpp
  model/model_cache.cpp
  model/outline.cpp
  tessellate.cpp)
