# Each test uses Graze from outside, in a folder of its own.
function(graze_add_package_test name)
  add_test(NAME package.${name} COMMAND ${CMAKE_COMMAND}
    -D SOURCE_DIR=${PROJECT_SOURCE_DIR}
    -D BUILD_DIR=${PROJECT_BINARY_DIR}
    -D WORK_DIR=${CMAKE_CURRENT_BINARY_DIR}/${name}
    -D CONFIG=$<CONFIG>
    -D GENERATOR=${CMAKE_GENERATOR}
    -D COMPILER=${CMAKE_CXX_COMPILER}
    -D FLAGS=${CMAKE_CXX_FLAGS}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake)
endfunction()

graze_add_package_test(fetch_content)
graze_add_package_test(without_tests)
if(GRAZE_INSTALL AND GRAZE_BUILD_PROGRAM)
  graze_add_package_test(find_package)
endif()

# It is the longest test, so it starts first.
set_tests_properties(package.fetch_content PROPERTIES COST 1000)

# Only so that the lint and editors know how the consumer is compiled.
add_library(package_consumer OBJECT EXCLUDE_FROM_ALL consumer/main.cpp)
target_link_libraries(package_consumer PRIVATE graze::graze graze::io)
graze_compile_options(package_consumer)
