# The formats that hold a scene graph, and the optional libraries that they need.
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake/modules)

# Links the package's target, or warns of what is `lost` without it. Sets `result` to 1 or 0.
function(graze_use_optional package least_version lost result)
  # Some of these packages accept no request but for their exact version, so it is compared here.
  find_package(${package} QUIET)
  if(${package}_FOUND AND NOT ${package}_VERSION VERSION_LESS least_version)
    target_link_libraries(graze_io PRIVATE ${package}::${package})
    set(${result} 1 PARENT_SCOPE)
  else()
    message(WARNING "${package} ${least_version} or later was not found, so graze::io will refuse "
      "${lost}.")
    set(${result} 0 PARENT_SCOPE)
  endif()
endfunction()

graze_use_optional(Draco 1.5 "glTF files with Draco compression" has_draco)
graze_use_optional(meshoptimizer 0.16 "glTF files with meshopt compression" has_meshopt)
graze_use_optional(pugixml 1.12 "COLLADA and 3MF files" has_collada)
set(has_3mf 0)
if(has_collada)
  graze_use_optional(LibZip 1.7 "3MF files" has_3mf)
endif()
target_compile_definitions(graze_io PRIVATE GRAZE_HAS_DRACO=${has_draco}
  GRAZE_HAS_MESHOPT=${has_meshopt} GRAZE_HAS_COLLADA=${has_collada} GRAZE_HAS_3MF=${has_3mf})

set(sources
  mesh/gltf/draco.cpp
  mesh/gltf/gltf.cpp
  mesh/gltf/gltf_accessors.cpp
  mesh/gltf/gltf_buffers.cpp
  mesh/gltf/gltf_document.cpp
  mesh/gltf/gltf_geometry.cpp
  mesh/gltf/meshopt.cpp
  mesh/scene_graph.cpp)
if(has_collada)
  list(APPEND sources
    mesh/collada/collada.cpp
    mesh/collada/collada_document.cpp
    mesh/collada/collada_geometry.cpp
    mesh/xml.cpp)
endif()
if(has_3mf)
  list(APPEND sources
    mesh/3mf/model_file.cpp
    mesh/3mf/package.cpp
    mesh/3mf/slicer_notes.cpp
    mesh/3mf/zip_archive.cpp)
endif()
graze_add_unit(graze_io scene_graphs COLD ${sources})
