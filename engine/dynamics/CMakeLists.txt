graze_add_unit(graze dynamics SCALAR
  body/body_setup.cpp
  body/rigid_body.cpp
  contact/body_pair.cpp
  contact/events.cpp
  simulation.cpp
  solver/islands.cpp
  solver/rows.cpp
  solver/sleep.cpp
  solver/solver.cpp
  stepping.cpp
  world.cpp)
