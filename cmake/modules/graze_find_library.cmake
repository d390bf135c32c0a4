# Finds a `library` that has no usable CMake package, as the target <package>::<package>. Its version
# is on the line of `header` that matches `version_line`.
include(FindPackageHandleStandardArgs)

macro(graze_find_library package library header version_line)
  find_path(${package}_INCLUDE_DIR ${header})
  find_library(${package}_LIBRARY ${library})
  mark_as_advanced(${package}_INCLUDE_DIR ${package}_LIBRARY)
  if(${package}_INCLUDE_DIR)
    file(STRINGS ${${package}_INCLUDE_DIR}/${header} ${package}_VERSION REGEX "${version_line}")
    string(REGEX MATCH "[0-9]+[.][0-9.]+" ${package}_VERSION "${${package}_VERSION}")
  endif()
  find_package_handle_standard_args(${package}
    REQUIRED_VARS ${package}_LIBRARY ${package}_INCLUDE_DIR VERSION_VAR ${package}_VERSION)
  if(${package}_FOUND AND NOT TARGET ${package}::${package})
    add_library(${package}::${package} UNKNOWN IMPORTED)
    set_target_properties(${package}::${package} PROPERTIES
      IMPORTED_LOCATION ${${package}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${${package}_INCLUDE_DIR})
  endif()
endmacro()
