# OctoMap's own package gives targets with no namespace, which would clash with those of a project
# that finds it too.
include(FindPackageHandleStandardArgs)

find_path(OctoMap_INCLUDE_DIR octomap/OcTree.h)
find_library(OctoMap_LIBRARY octomap)
find_library(OctoMap_MATH_LIBRARY octomath)
find_file(OctoMap_VERSION_FILE octomap-config-version.cmake
  HINTS ${OctoMap_INCLUDE_DIR}/.. PATH_SUFFIXES share/octomap lib/cmake/octomap)
mark_as_advanced(OctoMap_INCLUDE_DIR OctoMap_LIBRARY OctoMap_MATH_LIBRARY OctoMap_VERSION_FILE)
if(OctoMap_VERSION_FILE)
  file(STRINGS ${OctoMap_VERSION_FILE} OctoMap_VERSION REGEX "^set.PACKAGE_VERSION \"")
  string(REGEX MATCH "[0-9]+[.][0-9.]+" OctoMap_VERSION "${OctoMap_VERSION}")
endif()
find_package_handle_standard_args(OctoMap VERSION_VAR OctoMap_VERSION
  REQUIRED_VARS OctoMap_LIBRARY OctoMap_MATH_LIBRARY OctoMap_INCLUDE_DIR)
if(OctoMap_FOUND AND NOT TARGET OctoMap::OctoMap)
  add_library(OctoMap::OctoMap UNKNOWN IMPORTED)
  set_target_properties(OctoMap::OctoMap PROPERTIES
    IMPORTED_LOCATION ${OctoMap_LIBRARY}
    INTERFACE_LINK_LIBRARIES ${OctoMap_MATH_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${OctoMap_INCLUDE_DIR})
endif()
