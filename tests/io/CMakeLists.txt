graze_add_tests(io
  mesh/3mf_test.cpp mesh/collada_test.cpp mesh/formats_test.cpp mesh/gltf_compression_test.cpp
  mesh/gltf_test.cpp mesh/load_test.cpp mesh/triangulate_test.cpp)
target_link_libraries(test_io PRIVATE graze::io)

# The tests write compressed files with the optional libraries that graze::io was built with.
get_target_property(features graze_io COMPILE_DEFINITIONS)
list(FILTER features INCLUDE REGEX ^GRAZE_HAS_)
target_compile_definitions(test_io PRIVATE ${features})
get_target_property(links graze_io LINK_LIBRARIES)
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake/modules)
foreach(package IN ITEMS Draco LibZip meshoptimizer)
  if(${package}::${package} IN_LIST links)
    find_package(${package} REQUIRED)
    target_link_libraries(test_io PRIVATE ${package}::${package})
  endif()
endforeach()

graze_add_tests(sensor_files sensor/sensor_files_test.cpp)
target_link_libraries(test_sensor_files PRIVATE graze::io)
target_compile_definitions(test_sensor_files PRIVATE ${features})

graze_add_tests(scene_files
  scene/joints_test.cpp scene/keyframes_test.cpp scene/load_scene_test.cpp scene/save_scene_test.cpp)
target_link_libraries(test_scene_files PRIVATE graze::io)
