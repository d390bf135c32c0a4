graze_add_unit(graze shape
  ball_tree.cpp
  compound.cpp
  mass.cpp
  model.cpp
  outline.cpp
  tessellate.cpp)
