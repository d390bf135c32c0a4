# Some distributions ship Draco without a CMake package.
include(${CMAKE_CURRENT_LIST_DIR}/graze_find_library.cmake)
graze_find_library(Draco draco draco/core/draco_version.h "kDracoVersion.*=")
