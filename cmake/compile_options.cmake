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
