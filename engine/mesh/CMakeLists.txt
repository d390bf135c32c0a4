target_sources(graze PRIVATE
  summary.cpp
  validate.cpp
  weld.cpp)
