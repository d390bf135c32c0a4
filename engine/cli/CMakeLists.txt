find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(TBB REQUIRED)

add_executable(graze_program
  clash.cpp
  clash_check.cpp
  clash_page.cpp
  clash_parts.cpp
  clash_report.cpp
  collide.cpp
  collide_page.cpp
  command.cpp
  compare.cpp
  compare_page.cpp
  comparison.cpp
  comparison_report.cpp
  display_mesh.cpp
  distance.cpp
  distance_page.cpp
  info.cpp
  json.cpp
  json_field.cpp
  json_parser.cpp
  line_reader.cpp
  main.cpp
  meeting.cpp
  mesh_file.cpp
  model_files.cpp
  numbers.cpp
  options.cpp
  output.cpp
  output_file.cpp
  page.cpp
  progress.cpp
  quaternion.cpp
  query.cpp
  query_answer.cpp
  replay.cpp
  scene_json.cpp
  scene_run.cpp
  shape_json.cpp
  simulate.cpp
  sweep.cpp
  temporary_file.cpp
  text.cpp
  text_rounding.cpp)
add_executable(graze::program ALIAS graze_program)
graze_compile_options(graze_program)
target_link_libraries(graze_program PRIVATE
  graze::graze graze::io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json TBB::tbb)

# The program spends its time in the libraries, so it is compiled for a quick first run: Eigen and
# the JSON library are read once, and CLI11, which runs for a millisecond, is not optimised.
set_target_properties(graze_program PROPERTIES
  OUTPUT_NAME graze
  EXPORT_NAME program
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(graze_program PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(command.cpp PROPERTIES COMPILE_OPTIONS -O0)

include(${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake)
graze_embed_files(graze_program viewer_files
  viewer/camera.js
  viewer/clash.html
  viewer/clash.js
  viewer/collide.html
  viewer/collide.js
  viewer/compare.html
  viewer/compare.js
  viewer/controls.js
  viewer/data.js
  viewer/distance.html
  viewer/distance.js
  viewer/dom.js
  viewer/matrix.js
  viewer/page.html
  viewer/player.js
  viewer/plot.js
  viewer/renderer.js
  viewer/shaders.js
  viewer/simulate.html
  viewer/simulate.js
  viewer/style.css
  viewer/viewer.js)
