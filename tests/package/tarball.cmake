# The tarball works wherever it is unpacked, and serves a project whose flags are far from its own.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

make_package(TGZ *.tar.gz package)
file(ARCHIVE_EXTRACT INPUT ${package} DESTINATION ${WORK_DIR}/unpacked)
file(GLOB prefix ${WORK_DIR}/unpacked/*)
check_installation(${prefix} "-Ofast -march=native")
