add_library(graze_samples STATIC
  bundle.cpp machine_parts.cpp mechanisms.cpp solids.cpp surfaces.cpp threads.cpp)
graze_compile_options(graze_samples)
set_target_properties(graze_samples PROPERTIES UNITY_BUILD ON)
target_compile_options(graze_samples PRIVATE -O1)
target_include_directories(graze_samples PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(graze_samples PUBLIC graze::graze)

add_executable(write_meshes EXCLUDE_FROM_ALL write_meshes.cpp)
graze_compile_options(write_meshes)
target_link_libraries(write_meshes PRIVATE graze_samples)

add_custom_target(bundled_meshes
  COMMAND write_meshes ${PROJECT_SOURCE_DIR}/data/meshes
  COMMENT "Writing data/meshes")
