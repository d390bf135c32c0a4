# Gives one of the project's own targets its language level, warnings and floating-point rules.
function(graze_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Exact answers rest on each operation rounding once, as written, whatever flags a parent
  # project sets. Nothing reads errno after a square root.
  target_compile_options(${target} PRIVATE
    -fno-fast-math -ffp-contract=off -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow
    $<$<BOOL:${GRAZE_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# Adds library sources that work on 3D vectors of doubles. Packing two of a vector's coordinates
# costs more in shuffles and stalled loads than it saves.
function(graze_add_scalar_sources)
  target_sources(graze PRIVATE ${ARGN})
  # Files with options of their own would be left out of a unity build.
  if(NOT CMAKE_UNITY_BUILD)
    set_source_files_properties(${ARGN} TARGET_DIRECTORY graze PROPERTIES
      COMPILE_OPTIONS -fno-tree-slp-vectorize)
  endif()
endfunction()
