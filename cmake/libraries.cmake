# Makes `target` one of the libraries that users link, under the name graze::<name>.
function(graze_public_library target name)
  add_library(graze::${name} ALIAS ${target})
  graze_compile_options(${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  if(NOT CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    return()
  endif()

  # Either way, the library calls its own copy of an inline function, and never one that the
  # user's program compiled under other flags.
  if(BUILD_SHARED_LIBS)
    graze_export_public_names(${target})
  else()
    add_custom_command(TARGET ${target} POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND}
      -D ARCHIVE=$<TARGET_FILE:${target}> -D NM=${CMAKE_NM} -D OBJCOPY=${CMAKE_OBJCOPY}
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rename_inline_functions.cmake)
  endif()
endfunction()

# Hides the rest of a shared library. A target of this build with the property
# GRAZE_USES_INTERNALS takes what is hidden from an archive of the same objects.
function(graze_export_public_names target)
  set(symbols ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exported_symbols.map)
  target_link_options(${target} PRIVATE
    LINKER:--version-script=${symbols} LINKER:-Bsymbolic-functions LINKER:--exclude-libs,ALL)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${symbols})

  set(archive ${target}_internals)
  add_library(${archive} STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${target}>)
  set_target_properties(${archive} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${archive} INTERFACE
    $<GENEX_EVAL:$<TARGET_PROPERTY:${target},LINK_LIBRARIES>>)
  target_link_libraries(${target} INTERFACE
    $<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:GRAZE_USES_INTERNALS>>:${archive}>>)
endfunction()
