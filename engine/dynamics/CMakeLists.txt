target_sources(graze PRIVATE
  body_pair.cpp
  body_setup.cpp
  islands.cpp
  rigid_body.cpp
  simulation.cpp
  solver.cpp
  stepping.cpp
  world.cpp)
