# The part of graze::io that reads point clouds and OctoMaps.
graze_use_optional(liblzf 3.6 "compressed PCD files" has_lzf)
graze_use_optional(OctoMap 1.9 ".bt and .ot files" has_octomap)
target_compile_definitions(graze_io PRIVATE GRAZE_HAS_LZF=${has_lzf}
  GRAZE_HAS_OCTOMAP=${has_octomap})

graze_add_unit(graze_io sensor_files COLD
  sensor/load_sensed.cpp
  sensor/octomap.cpp
  sensor/pcd.cpp
  sensor/xyz.cpp)
