# OMPL as the target `ompl_for_tests`, for the adapter's tests and its demo. Before version 1.7 its
# package has no target, and lists libraries that Debian does not install with it.
find_package(ompl QUIET)
if(TARGET ompl::ompl)
  add_library(ompl_for_tests INTERFACE IMPORTED)
  target_link_libraries(ompl_for_tests INTERFACE ompl::ompl)
elseif(ompl_FOUND)
  add_library(ompl_for_tests INTERFACE IMPORTED)
  list(GET OMPL_LIBRARIES 0 library)
  target_include_directories(ompl_for_tests INTERFACE ${OMPL_INCLUDE_DIR})
  target_link_libraries(ompl_for_tests INTERFACE ${library})
else()
  message(WARNING "OMPL was not found, so its adapter is not tested.")
endif()
