# Finds libzip as the target LibZip::LibZip. On Debian, libzip's own CMake package stops with an
# error unless three programs are installed, which libzip-dev does not bring.
find_path(LibZip_INCLUDE_DIR zipconf.h)
find_library(LibZip_LIBRARY zip)
mark_as_advanced(LibZip_INCLUDE_DIR LibZip_LIBRARY)
if(LibZip_INCLUDE_DIR)
  file(STRINGS ${LibZip_INCLUDE_DIR}/zipconf.h LibZip_VERSION REGEX "LIBZIP_VERSION \"")
  string(REGEX MATCH "[0-9]+[.][0-9.]+" LibZip_VERSION "${LibZip_VERSION}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibZip
  REQUIRED_VARS LibZip_LIBRARY LibZip_INCLUDE_DIR VERSION_VAR LibZip_VERSION)
if(LibZip_FOUND AND NOT TARGET LibZip::LibZip)
  add_library(LibZip::LibZip UNKNOWN IMPORTED)
  set_target_properties(LibZip::LibZip PROPERTIES
    IMPORTED_LOCATION ${LibZip_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${LibZip_INCLUDE_DIR})
endif()
