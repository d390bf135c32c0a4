# Debian's CGAL is headers on top of GMP. Its CMake package would change the project's flags.
find_path(GRAZE_CGAL_INCLUDE_DIR CGAL/Simple_cartesian.h REQUIRED)
find_library(GRAZE_GMP_LIBRARY gmp REQUIRED)
find_library(GRAZE_MPFR_LIBRARY mpfr REQUIRED)

graze_add_tests(geometry ../support/cgal_oracle.cpp exactness_test.cpp)
target_include_directories(test_geometry SYSTEM PRIVATE ${GRAZE_CGAL_INCLUDE_DIR})
target_link_libraries(test_geometry PRIVATE ${GRAZE_MPFR_LIBRARY} ${GRAZE_GMP_LIBRARY})
set_source_files_properties(../support/cgal_oracle.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
