find_package(fmt 8 REQUIRED)
find_package(ICU 70 REQUIRED COMPONENTS uc)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(TBB REQUIRED)

# The part of the program that answers queries and runs scenes. The lint sees these sources with the program.
set(json_sources
  common/json.cpp common/output.cpp common/text.cpp query/query_answer.cpp simulate/scene_run.cpp)
list(TRANSFORM json_sources PREPEND ${PROJECT_SOURCE_DIR}/engine/cli/)
add_library(fuzzed_json STATIC ${json_sources})
graze_compile_options(fuzzed_json)
target_include_directories(fuzzed_json PUBLIC ${PROJECT_SOURCE_DIR}/engine/cli)
set_target_properties(fuzzed_json PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(fuzzed_json PUBLIC graze::io fmt::fmt ICU::uc nlohmann_json::nlohmann_json TBB::tbb)

add_library(fuzz_targets STATIC
  decoder.cpp json_files.cpp mesh_files.cpp queries.cpp sensor_files.cpp)
graze_compile_options(fuzz_targets)
target_include_directories(fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(fuzz_targets PRIVATE fuzzed_json)
# libFuzzer scans every linked counter after each input, so each program links only what it calls.
# The lint, whose batches have no size, links nothing.
if(CMAKE_UNITY_BUILD_BATCH_SIZE)
  set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD OFF)
endif()

foreach(name obj stl ply off gltf collada 3mf pcd xyz ply_points octomap scene_json query_json queries)
  add_executable(fuzz_${name} entry.cpp)
  graze_compile_options(fuzz_${name})
  target_compile_definitions(fuzz_${name} PRIVATE GRAZE_FUZZ_TARGET=check_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_targets)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz_${name} PROPERTIES
    GRAZE_USES_INTERNALS ON UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endforeach()
