# The .deb names what it needs, works once unpacked, and serves a project that aligns nothing.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

make_package(DEB *.deb package)
run(dpkg-deb --extract ${package} ${WORK_DIR}/unpacked)
set(prefix ${WORK_DIR}/unpacked/usr)
# Without optimisation, the consumer has its own copy of every inline function.
check_installation(${prefix} "-O0 -ffast-math -DEIGEN_MAX_ALIGN_BYTES=0 -DEIGEN_DONT_VECTORIZE")

execute_process(COMMAND dpkg-deb --field ${package} Depends OUTPUT_VARIABLE depends)
if(NOT depends MATCHES "libtbb[0-9]")
  message(SEND_ERROR "the libraries that are loaded are missing from: ${depends}")
endif()
file(STRINGS ${WORK_DIR}/build/CMakeCache.txt found REGEX "^[A-Za-z0-9]+_(DIR|LIBRARY.*):[A-Z]+=/")
list(FILTER found EXCLUDE REGEX "^graze_|^consumer_")
list(TRANSFORM found REPLACE "^[^=]+=" "")
foreach(path IN LISTS found)
  execute_process(COMMAND dpkg-query --search ${path} OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:,]+" owner "${owner}")
  if(owner AND NOT depends MATCHES "${owner}")
    message(SEND_ERROR "find_package(graze) needs ${owner}, which is missing from: ${depends}")
  endif()
endforeach()
