# A project that fetches Graze builds only the libraries, and its own flags leave them exact.
# This build is also the one with Clang, shared libraries and no optional library.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

# A repository of the files as they are now, committed or not, and only those the libraries need.
set(repository ${WORK_DIR}/repository)
foreach(entry IN ITEMS CMakeLists.txt cmake engine include)
  file(COPY ${SOURCE_DIR}/${entry} DESTINATION ${repository} PATTERN cli EXCLUDE)
endforeach()
# A git hook that runs the tests sets these to the real repository.
foreach(variable IN ITEMS GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE)
  unset(ENV{${variable}})
endforeach()
set(ENV{GIT_CONFIG_GLOBAL} /dev/null)
run(git -C ${repository} init --quiet --initial-branch=main)
run(git -C ${repository} add --all)
run(git -C ${repository} -c user.name=test -c user.email=test commit --quiet --message=Test)

if(CLANG)
  set(COMPILER ${CLANG})
endif()
# Joined into few files, the library parses Eigen a few times instead of over a hundred.
build_and_run_consumer("-march=native -ffast-math" -DGRAZE_REPOSITORY=file://${repository}
  -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
  -DCMAKE_DISABLE_FIND_PACKAGE_pugixml=ON
  -DCMAKE_DISABLE_FIND_PACKAGE_Draco=ON -DCMAKE_DISABLE_FIND_PACKAGE_meshoptimizer=ON
  -DCMAKE_DISABLE_FIND_PACKAGE_liblzf=ON -DCMAKE_DISABLE_FIND_PACKAGE_OctoMap=ON
  -DBUILD_SHARED_LIBS=ON -DGRAZE_WARNINGS_AS_ERRORS=ON)
check_symbols(${WORK_DIR}/build)
