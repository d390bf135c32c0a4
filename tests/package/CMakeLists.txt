# Each test uses Graze from outside, in a folder of its own.
find_program(GRAZE_CLANG clang++)
function(graze_add_package_test name)
  add_test(NAME package.${name} COMMAND ${CMAKE_COMMAND}
    -D SOURCE_DIR=${PROJECT_SOURCE_DIR}
    -D BUILD_DIR=${PROJECT_BINARY_DIR}
    -D WORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/${name}
    -D CONFIG=$<CONFIG>
    -D GENERATOR=${CMAKE_GENERATOR}
    -D COMPILER=${CMAKE_CXX_COMPILER}
    -D CLANG=${GRAZE_CLANG}
    -D NM=${CMAKE_NM}
    -D FLAGS=${CMAKE_CXX_FLAGS}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake)
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  graze_add_package_test(fetch_content)
  # It is the longest test, so it starts first.
  set_tests_properties(package.fetch_content PROPERTIES COST 1000)
  graze_add_package_test(without_tests)
  if(GRAZE_INSTALL AND GRAZE_BUILD_PROGRAM)
    graze_add_package_test(tarball)
    graze_add_package_test(deb)
    find_program(GRAZE_DPKG_SHLIBDEPS dpkg-shlibdeps)
    if(NOT GRAZE_DPKG_SHLIBDEPS)
      set_tests_properties(package.deb PROPERTIES DISABLED ON)
    endif()
  endif()
endif()

# The exact predicates, with their options after -Ofast as they would be after a parent project's.
add_executable(predicates_under_ofast predicates_under_ofast.cpp)
target_compile_options(predicates_under_ofast PRIVATE -Ofast)
graze_compile_options(predicates_under_ofast)
target_include_directories(predicates_under_ofast PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_sources(predicates_under_ofast PRIVATE
  ${PROJECT_SOURCE_DIR}/engine/geometry/exact_sum.cpp
  ${PROJECT_SOURCE_DIR}/engine/geometry/orientation.cpp)
add_test(NAME package.predicates_under_ofast COMMAND predicates_under_ofast)

# Only so that the lint and editors know how the consumer is compiled.
add_library(package_consumer OBJECT EXCLUDE_FROM_ALL consumer/main.cpp)
target_link_libraries(package_consumer PRIVATE graze::graze graze::io)
graze_compile_options(package_consumer)

if(GRAZE_CLANG)
  find_package(Eigen3 REQUIRED NO_MODULE)
  add_test(NAME package.dangling_view COMMAND ${GRAZE_CLANG} -std=c++20 -fsyntax-only
    -I ${PROJECT_SOURCE_DIR}/include
    "-isystem$<JOIN:$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>,;-isystem>"
    ${CMAKE_CURRENT_SOURCE_DIR}/dangling_view.cpp COMMAND_EXPAND_LISTS)
  set_tests_properties(package.dangling_view PROPERTIES
    PASS_REGULAR_EXPRESSION "Wdangling.*[^0-9]1 warning generated")
endif()
