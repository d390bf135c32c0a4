add_library(graze_io
  corner_tree.cpp
  encoding.cpp
  faults.cpp
  file_bytes.cpp
  file_mesh.cpp
  load.cpp
  obj.cpp
  off.cpp
  ply.cpp
  ply_header.cpp
  stl.cpp
  text_reader.cpp
  triangulate.cpp)
add_library(graze::io ALIAS graze_io)
graze_compile_options(graze_io)
set_target_properties(graze_io PROPERTIES EXPORT_NAME io POSITION_INDEPENDENT_CODE ON)
target_compile_options(graze_io PRIVATE -fno-semantic-interposition)
target_include_directories(graze_io PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(graze_io PUBLIC graze::graze)

target_sources(graze_io PRIVATE without_assimp.cpp)
