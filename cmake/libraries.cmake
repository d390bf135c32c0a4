# Makes `target` one of the libraries that users link, under the name graze::<name>. Code that
# needs what a shared library hides links graze::<name>_internals instead.
function(graze_public_library target name)
  add_library(graze::${name} ALIAS ${target})
  graze_compile_options(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)

  if(NOT BUILD_SHARED_LIBS)
    add_library(graze::${name}_internals ALIAS ${target})
    return()
  endif()

  # With -Bsymbolic-functions the library calls its own copy of an inline function, and not one
  # that a program compiled under other flags.
  set(symbols ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exported_symbols.map)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${symbols} LINKER:-Bsymbolic-functions)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${symbols})

  # The shared library is linked first, so the archive gives only what that lacks.
  add_library(${target}_archive STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${target}>)
  set_target_properties(${target}_archive PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target}_archive INTERFACE
    $<GENEX_EVAL:$<TARGET_PROPERTY:${target},LINK_LIBRARIES>>)
  add_library(${target}_internals INTERFACE)
  target_link_libraries(${target}_internals INTERFACE ${target} ${target}_archive)
  add_library(graze::${name}_internals ALIAS ${target}_internals)
endfunction()
