# The Python package. pip builds it through pyproject.toml. With GRAZE_BUILD_PYTHON, this build's
# folder python/ can also be put on PYTHONPATH, as the tests do.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG REQUIRED)
find_package(TBB REQUIRED)

nanobind_add_module(graze_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN graze)
graze_compile_options(graze_python)
# The lint is for Graze's own code.
get_target_property(nanobind_library graze_python LINK_LIBRARIES)
list(FILTER nanobind_library INCLUDE REGEX ^nanobind)
set_target_properties(${nanobind_library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(graze_python PRIVATE graze::graze graze::io TBB::tbb)
target_link_options(graze_python PRIVATE LINKER:--exclude-libs,ALL)

set(calls native/convert.cpp native/module.cpp native/shortcuts.cpp native/threads.cpp
  native/values.cpp)
set(bindings native/boxes.cpp native/queries.cpp native/robot.cpp native/scene.cpp
  native/shapes.cpp native/world.cpp)
target_sources(graze_python PRIVATE ${calls} ${bindings})
# What every call passes through is optimised in full, and the rest for a quick build.
if(NOT CMAKE_UNITY_BUILD)
  set_target_properties(graze_python PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${calls} PROPERTIES UNITY_GROUP calls)
  set_source_files_properties(${bindings} PROPERTIES COMPILE_OPTIONS -Og)
  set_source_files_properties(native/queries.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/graze)
set_target_properties(graze_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)

if(SKBUILD)
  install(TARGETS graze_python DESTINATION graze)
  install(TARGETS graze_program DESTINATION graze/bin)
  return()
endif()

# Links, so that an edit of a Python file needs no build.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/graze graze/*.py)
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/graze/${source} ${package}/${source} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_BINARY_DIR}/bin ${package}/bin SYMBOLIC)
add_dependencies(graze_python graze_program)

if(BUILD_TESTING)
  add_test(NAME python.pytest COMMAND ${Python_EXECUTABLE} -m pytest -q -rs python/tests
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python.pytest PROPERTIES ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR})
endif()

# What `scripts/bench --python` compares batches with.
add_executable(bench_python_native EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/python/native.cpp)
graze_compile_options(bench_python_native)
target_link_libraries(bench_python_native PRIVATE graze::graze graze::io TBB::tbb)
