# `cpack` makes a .deb and a tarball of what is installed.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Graze project")
set(CPACK_PACKAGE_VENDOR "The Graze project")
set(CPACK_PACKAGE_DESCRIPTION "The graze program, and the C++ libraries with their CMake package.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_PACKAGE_FILE_NAME
  graze-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
# dpkg-shlibdeps adds the libraries that the binaries load. These are what the CMake package finds.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libeigen3-dev (>= 3.4)")
if(NOT BUILD_SHARED_LIBS)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libtbb-dev, libhwy-dev (>= 1.0), libqhull-dev")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libicu-dev")
  get_target_property(links graze_io LINK_LIBRARIES)
  foreach(package IN ITEMS Draco LibZip meshoptimizer pugixml)
    if(${package}::${package} IN_LIST links)
      string(TOLOWER lib${package}-dev debian_name)
      string(REPLACE liblib lib debian_name ${debian_name})
      string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", ${debian_name}")
    endif()
  endforeach()
endif()

include(CPack)
