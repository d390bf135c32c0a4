# An installed Graze, moved elsewhere, serves a project that has other vector flags than it had.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

run(${CMAKE_COMMAND} --install ${BUILD_DIR} --config ${CONFIG} --prefix ${WORK_DIR}/installed)
file(RENAME ${WORK_DIR}/installed ${WORK_DIR}/moved)
run(${WORK_DIR}/moved/bin/graze info ${sample_mesh})
build_and_run_consumer(-march=native -DCMAKE_PREFIX_PATH=${WORK_DIR}/moved)
