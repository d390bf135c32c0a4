# On Debian, libzip's own CMake package stops with an error unless three programs are installed,
# which libzip-dev does not bring.
include(${CMAKE_CURRENT_LIST_DIR}/graze_find_library.cmake)
graze_find_library(LibZip zip zipconf.h "define LIBZIP_VERSION ")
