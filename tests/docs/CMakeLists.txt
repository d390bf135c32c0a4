graze_add_program_tests(docs headers.test.mjs links.test.mjs)

if(NOT GRAZE_NODE)
  add_test(NAME docs.examples COMMAND ${GRAZE_NODE})
  set_tests_properties(docs.examples PROPERTIES DISABLED ON)
  return()
endif()

set(examples ${CMAKE_CURRENT_BINARY_DIR}/examples.inc)
add_custom_command(OUTPUT ${examples}
  COMMAND ${GRAZE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/extract_examples.mjs
    ${PROJECT_SOURCE_DIR} ${examples}
  DEPENDS extract_examples.mjs markdown.mjs
  DEPFILE ${examples}.d
  VERBATIM)

add_executable(test_docs examples_test.cpp ${examples})
graze_compile_options(test_docs)
# A fragment may name a result only to show its type.
target_compile_options(test_docs PRIVATE -O0 -Wno-unused-variable -Wno-unused-but-set-variable)
target_include_directories(test_docs PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
find_package(Threads REQUIRED)
target_link_libraries(test_docs PRIVATE graze::graze graze::io Threads::Threads)
# The lint builds nothing, so it would not find the examples.
set_target_properties(test_docs PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME docs.examples COMMAND test_docs WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
