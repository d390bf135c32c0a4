graze_add_unit(graze dynamics SCALAR INLINED
  body/rigid_body.cpp
  body/solver_body.cpp
  contact/body_pair.cpp
  contact/contact_rows.cpp
  contact/glide.cpp
  contact/manifold.cpp
  contact/mesh_search.cpp
  contact/rods.cpp
  contact/rolling.cpp
  contact/seams.cpp
  contact/tracking.cpp
  joint/articulation.cpp
  joint/energy_ledger.cpp
  joint/joint_axes.cpp
  joint/joint_drive.cpp
  joint/joint_link.cpp
  joint/joint_rows.cpp
  joint/joint_swing.cpp
  joint/loops.cpp
  solver/active_set.cpp
  solver/problem.cpp
  step/attempts.cpp
  step/coasting.cpp
  step/easing.cpp
  step/flight.cpp
  step/group.cpp
  step/impacts.cpp
  step/loading.cpp
  step/planning.cpp
  step/second_half.cpp
  step/substep.cpp)

graze_add_unit(graze solver
  solver/block_cholesky.cpp
  solver/bundle_packer.cpp
  solver/goals.cpp
  solver/island_solver.cpp
  solver/lane_sweeps.cpp
  solver/newton.cpp
  solver/row_set.cpp
  solver/spelt_points.cpp
  solver/sweep.cpp)

graze_add_vector_unit(bundles solver/row_bundle.cpp)

graze_add_unit(graze world SCALAR
  body/body_setup.cpp
  broad_phase.cpp
  contact/events.cpp
  contact/material.cpp
  joint/joint_table.cpp
  shown_scene.cpp
  simulation.cpp
  step/sleep.cpp
  step/step.cpp
  step_all.cpp
  world.cpp
  world_joints.cpp)
