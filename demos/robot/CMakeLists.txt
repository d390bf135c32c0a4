find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)

# The demo shares these with the benchmarks. The first needs no Graze, so the peers use it too.
add_library(robot_chain STATIC chain.cpp)
graze_compile_options(robot_chain)
target_include_directories(robot_chain PUBLIC ${PROJECT_SOURCE_DIR}/demos)
target_link_libraries(robot_chain PUBLIC Eigen3::Eigen PRIVATE nlohmann_json::nlohmann_json)

add_library(robot_cell STATIC work_cell.cpp)
graze_compile_options(robot_cell)
target_link_libraries(robot_cell PUBLIC robot_chain graze::graze)
