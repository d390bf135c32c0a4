target_sources(graze PRIVATE
  exact_sum.cpp
  orientation.cpp
  placement.cpp
  triangle_intersection.cpp)
