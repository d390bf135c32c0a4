# The part of graze::io that reads and writes scenes and queries.
find_package(TBB REQUIRED)

graze_add_unit(graze_io scene_files COLD
  scene/apply_keyframes.cpp
  scene/clash_file.cpp
  scene/joint_keys.cpp
  scene/json_field.cpp
  scene/json_parser.cpp
  scene/keyframe_keys.cpp
  scene/load_scene.cpp
  scene/model_files.cpp
  scene/name_index.cpp
  scene/query_file.cpp
  scene/replace_file.cpp
  scene/robot_keys.cpp
  scene/save_scene.cpp
  scene/scene_file.cpp
  scene/scene_keys.cpp
  scene/scene_links.cpp
  scene/sensor_json.cpp
  scene/shape_json.cpp
  scene/shape_table.cpp
  scene/value_json.cpp)
target_link_libraries(graze_io PRIVATE TBB::tbb)

# The JSON library's parser names every binary format, which GCC drops only if it follows constants
# into a call.
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/scene_files_unit.cpp APPEND PROPERTY
  COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fipa-cp>)
