# Installs the libraries, their headers, the CMake package and the program.
include(CMakePackageConfigHelpers)

set(GRAZE_FIND_DEPENDENCIES "")
foreach(name IN ITEMS graze io)
  get_target_property(library graze::${name} ALIASED_TARGET)
  set_target_properties(${library} PROPERTIES
    EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    INSTALL_RPATH $ORIGIN)
  install(TARGETS ${library} EXPORT graze_targets)

  # The package finds exactly what the libraries pass on to their users' link lines. Each
  # dependency's targets have its package's name as their namespace.
  get_target_property(links ${library} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "[A-Za-z0-9_]+::" namespaces "${links}")
  list(REMOVE_ITEM namespaces graze::)
  list(TRANSFORM namespaces REPLACE "(.+)::" "find_dependency(\\1)")
  list(APPEND GRAZE_FIND_DEPENDENCIES ${namespaces})
endforeach()
list(REMOVE_DUPLICATES GRAZE_FIND_DEPENDENCIES)
list(JOIN GRAZE_FIND_DEPENDENCIES "\n" GRAZE_FIND_DEPENDENCIES)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/graze)
set(package_files ${PROJECT_BINARY_DIR}/package/graze-config)
configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/graze-config.cmake.in
  ${package_files}.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(${package_files}-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${package_files}.cmake ${package_files}-version.cmake DESTINATION ${package_dir})
install(EXPORT graze_targets NAMESPACE graze:: FILE graze-targets.cmake DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/graze TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(GRAZE_BUILD_PROGRAM)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(graze_program PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
  endif()
  install(TARGETS graze_program)
endif()
