# Finds Draco as the target Draco::Draco. Some distributions ship it without a CMake package.
find_path(Draco_INCLUDE_DIR draco/core/draco_version.h)
find_library(Draco_LIBRARY draco)
mark_as_advanced(Draco_INCLUDE_DIR Draco_LIBRARY)
if(Draco_INCLUDE_DIR)
  file(STRINGS ${Draco_INCLUDE_DIR}/draco/core/draco_version.h Draco_VERSION REGEX "Version.*= \"")
  string(REGEX MATCH "[0-9]+[.][0-9.]+" Draco_VERSION "${Draco_VERSION}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Draco
  REQUIRED_VARS Draco_LIBRARY Draco_INCLUDE_DIR VERSION_VAR Draco_VERSION)
if(Draco_FOUND AND NOT TARGET Draco::Draco)
  add_library(Draco::Draco UNKNOWN IMPORTED)
  set_target_properties(Draco::Draco PROPERTIES
    IMPORTED_LOCATION ${Draco_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Draco_INCLUDE_DIR})
endif()
