graze_add_unit(graze study
  binary_tree.cpp
  binary_walk.cpp
  study.cpp)
