find_package(CLI11 2.1 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(ICU 70 REQUIRED COMPONENTS uc)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(TBB REQUIRED)

add_executable(graze_program
  clash/clash.cpp
  clash/clash_check.cpp
  clash/clash_page.cpp
  clash/clash_parts.cpp
  clash/clash_report.cpp
  collide/collide.cpp
  collide/collide_page.cpp
  collide/meeting.cpp
  collide/sensor_meeting.cpp
  common/command.cpp
  common/crossing.cpp
  common/display_mesh.cpp
  common/json.cpp
  common/mesh_file.cpp
  common/numbers.cpp
  common/options.cpp
  common/output.cpp
  common/output_file.cpp
  common/page.cpp
  common/progress.cpp
  common/shape_file.cpp
  common/temporary_file.cpp
  common/text.cpp
  compare/compare.cpp
  compare/compare_page.cpp
  compare/comparison.cpp
  compare/comparison_report.cpp
  compare/sweep.cpp
  distance/distance.cpp
  distance/distance_page.cpp
  info/info.cpp
  info/sensor_info.cpp
  main.cpp
  query/line_reader.cpp
  query/query.cpp
  query/query_answer.cpp
  robot/robot.cpp
  robot/robot_cell.cpp
  robot/robot_check.cpp
  robot/robot_info.cpp
  robot/robot_page.cpp
  robot/robot_pairs.cpp
  robot/robot_path.cpp
  simulate/replay.cpp
  simulate/scene_run.cpp
  simulate/simulate.cpp)
add_executable(graze::program ALIAS graze_program)
graze_compile_options(graze_program)
graze_reuse_engine_headers(graze_program)
target_include_directories(graze_program PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(graze_program PRIVATE
  graze::graze graze::io CLI11::CLI11 fmt::fmt ICU::uc nlohmann_json::nlohmann_json TBB::tbb)

# The program spends its time in the libraries, so it is compiled for a quick first run: Eigen and
# the JSON library are read once, and CLI11, which runs for a millisecond, is not optimised.
set_target_properties(graze_program PROPERTIES
  OUTPUT_NAME graze
  EXPORT_NAME program
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(graze_program PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(common/command.cpp PROPERTIES
  COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

# Where the tests are built too, it is split in four, so that an edit costs less.
if(BUILD_TESTING AND NOT CMAKE_UNITY_BUILD)
  set_target_properties(graze_program PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources graze_program SOURCES)
  foreach(source IN LISTS sources)
    set(group common)
    if(source MATCHES "^(collide|compare|distance|info)/")
      set(group meshes)
    elseif(source MATCHES "^(clash|query|simulate)/")
      set(group scenes)
    elseif(source MATCHES "^robot/")
      set(group robots)
    endif()
    if(NOT source STREQUAL common/command.cpp)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endif()

include(${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake)
graze_embed_files(graze_program viewer_files
  viewer/camera.js
  viewer/clash.html
  viewer/clash.js
  viewer/clash_list.js
  viewer/clash_scenes.js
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
  viewer/robot.html
  viewer/robot.js
  viewer/section.js
  viewer/shaders.js
  viewer/simulate.html
  viewer/simulate.js
  viewer/simulate_joints.js
  viewer/style.css
  viewer/time_plot.js
  viewer/viewer.js)
