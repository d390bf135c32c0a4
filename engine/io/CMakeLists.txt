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
  mesh/corner_tree.cpp
  encoding.cpp
  faults.cpp
  file_bytes.cpp
  mesh/file_mesh.cpp
  mesh/load.cpp
  mesh/obj.cpp
  mesh/off.cpp
  mesh/ply.cpp
  mesh/ply_header.cpp
  mesh/stl.cpp
  mesh/text_reader.cpp
  mesh/triangulate.cpp)
graze_public_library(graze_io io)
target_include_directories(graze_io PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(graze_io PUBLIC graze::graze PRIVATE
  ICU::i18n ICU::uc ICU::data $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(graze_io PROPERTIES GRAZE_USES_INTERNALS ON)
graze_precompile_headers(graze_io)
include(scene/scene_files.cmake)

# Assimp decodes the geometry of glTF. Its nodes, and COLLADA, are parsed with the other two.
if(NOT DEFINED GRAZE_WITH_ASSIMP OR GRAZE_WITH_ASSIMP)
  if(GRAZE_WITH_ASSIMP)
    set(necessity REQUIRED)
  else()
    set(necessity QUIET)
  endif()
  find_package(assimp 5.2 ${necessity})
  find_package(EXPAT ${necessity})
endif()
if(assimp_FOUND AND EXPAT_FOUND AND nlohmann_json_FOUND)
  set(can_read_scenes ON)
else()
  set(can_read_scenes OFF)
endif()
option(GRAZE_WITH_ASSIMP "Read glTF and COLLADA (needs Assimp, Expat and nlohmann/json)"
  ${can_read_scenes})

if(GRAZE_WITH_ASSIMP)
  graze_add_unit(graze_io scene_graphs
    mesh/gltf/assimp_geometry.cpp
    mesh/collada/collada.cpp
    mesh/collada/collada_document.cpp
    mesh/collada/collada_geometry.cpp
    mesh/gltf/gltf.cpp
    mesh/gltf/gltf_geometry.cpp
    mesh/scene_graph.cpp
    mesh/xml.cpp)
  target_link_libraries(graze_io PRIVATE
    assimp::assimp EXPAT::EXPAT $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
else()
  message(STATUS "GRAZE_WITH_ASSIMP is off: glTF and COLLADA files will be refused")
  target_sources(graze_io PRIVATE mesh/without_assimp.cpp)
endif()
