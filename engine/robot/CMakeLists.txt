graze_add_unit(graze robot_setup COLD
  check/attach.cpp
  check/cover.cpp
  check/envelope.cpp
  check/float_bounds.cpp
  check/layout.cpp
  check/obstacles.cpp
  check/pair_search.cpp
  model/rigid.cpp
  model/robot.cpp
  model/robot_tree.cpp
  world/mechanism.cpp
  world/world_robot.cpp)

graze_add_unit(graze robot_checks SCALAR
  check/checker.cpp
  check/edge.cpp
  check/hull_tree.cpp
  check/narrow.cpp
  check/still.cpp
  model/chain.cpp)

graze_add_vector_unit(robot_lanes
  check/cull.cpp
  check/map_sieve.cpp
  model/place_frames.cpp)

graze_add_vector_unit(hull_search
  check/hull_search.cpp)
