# Eigen accepts no request for another major version, so the minimum is checked here.
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Graze needs Eigen 3.4 or later, but found ${Eigen3_VERSION}")
endif()
find_package(TBB 2021.5 REQUIRED)
find_package(hwy 1.0 REQUIRED)

add_library(graze)
graze_public_library(graze graze)
graze_precompile_headers(graze)
target_include_directories(graze
  PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(graze PUBLIC Eigen3::Eigen PRIVATE TBB::tbb hwy::hwy)

# Each layer uses only those before it.
foreach(layer IN ITEMS base geometry mesh convex boxes tree shape query study scene dynamics robot io)
  add_subdirectory(${layer})
endforeach()
