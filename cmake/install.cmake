# Installs the libraries, their headers, the CMake package and the program.
include(CMakePackageConfigHelpers)

# Appends to `calls` a find_dependency for each package that `library` passes on to its users.
# Each dependency's targets have its package's name as their namespace.
function(graze_append_dependencies library calls)
  get_target_property(links ${library} INTERFACE_LINK_LIBRARIES)
  list(FILTER links EXCLUDE REGEX "BUILD_INTERFACE|graze::")
  string(REGEX MATCHALL "[A-Za-z0-9_]+::" namespaces "${links}")
  string(REPLACE "::" "" packages "${namespaces}")
  foreach(package IN LISTS packages)
    # CONFIG passes over a user's own FindTBB or FindQhull, which may define other targets.
    if(package STREQUAL "ICU")
      string(APPEND package " COMPONENTS i18n uc data")
    elseif(${package}_DIR)
      string(APPEND package " CONFIG")
    endif()
    list(APPEND ${calls} "find_dependency(${package})")
  endforeach()
  set(${calls} ${${calls}} PARENT_SCOPE)
endfunction()

set(GRAZE_FIND_DEPENDENCIES "")
foreach(name IN ITEMS graze io)
  if(NOT TARGET graze::${name})
    continue()
  endif()
  get_target_property(library graze::${name} ALIASED_TARGET)
  set_target_properties(${library} PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH $ORIGIN)
  install(TARGETS ${library} EXPORT graze_targets)
  graze_append_dependencies(${library} GRAZE_FIND_DEPENDENCIES)
endforeach()
list(REMOVE_DUPLICATES GRAZE_FIND_DEPENDENCIES)
list(JOIN GRAZE_FIND_DEPENDENCIES "\n" GRAZE_FIND_DEPENDENCIES)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/graze)
set(package_files ${PROJECT_BINARY_DIR}/package/graze-config)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/graze-config.cmake.in
  ${package_files}.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(${package_files}-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${package_files}.cmake ${package_files}-version.cmake DESTINATION ${package_dir})
install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/modules DESTINATION ${package_dir})
install(EXPORT graze_targets NAMESPACE graze:: FILE graze-targets.cmake DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/graze TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(GRAZE_BUILD_PROGRAM)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(graze_program PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
  endif()
  install(TARGETS graze_program EXPORT graze_targets)
endif()
