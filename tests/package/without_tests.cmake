# With BUILD_TESTING off, no test or benchmark library is needed.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

configure(${SOURCE_DIR} -DBUILD_TESTING=OFF)
