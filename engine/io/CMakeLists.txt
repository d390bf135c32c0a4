# A project that uses only graze::graze need not have what every reader of files needs.
if(PROJECT_IS_TOP_LEVEL OR GRAZE_BUILD_PROGRAM)
  set(necessity REQUIRED)
else()
  set(necessity QUIET)
endif()
find_package(ICU 70 ${necessity} COMPONENTS i18n uc data)
find_package(nlohmann_json 3.10 ${necessity})
if(NOT ICU_FOUND OR NOT nlohmann_json_FOUND)
  message(WARNING "ICU 70 or nlohmann/json 3.10 was not found, so graze::io is not built.")
  return()
endif()

add_library(graze_io)
graze_add_unit(graze_io mesh_files
  encoding.cpp
  faults.cpp
  file_bytes.cpp
  mesh/file_mesh.cpp
  mesh/holes.cpp
  mesh/join_faces.cpp
  mesh/load.cpp
  mesh/obj.cpp
  mesh/off.cpp
  mesh/ply.cpp
  mesh/ply_header.cpp
  mesh/stl.cpp
  mesh/text_reader.cpp)
graze_public_library(graze_io io)
graze_reuse_engine_headers(graze_io)
target_include_directories(graze_io PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(graze_io PUBLIC graze::graze PRIVATE
  ICU::i18n ICU::uc ICU::data $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(graze_io PROPERTIES GRAZE_USES_INTERNALS ON)
include(scene/scene_files.cmake)

include(mesh/scene_formats.cmake)
include(robot/robot_files.cmake)
include(sensor/sensor_files.cmake)
