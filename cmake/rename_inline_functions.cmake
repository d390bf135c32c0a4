# Run as a script: gives each inline function and template instance in the static library ARCHIVE
# the suffix ".graze". A linker keeps one copy of such a function for a whole program, and would
# otherwise keep the user's: a `std::isfinite` that -ffast-math made always true, or Eigen code that
# assumes another alignment.
execute_process(COMMAND ${NM} --portability --defined-only ${ARCHIVE}
  OUTPUT_VARIABLE symbols ERROR_QUIET)

# W is a weak function. n names the section group of a constructor or destructor.
string(REGEX MATCHALL "\n_Z[A-Za-z0-9_]+ [Wn]" names "${symbols}")
list(REMOVE_DUPLICATES names)
# Programs call the library's own instances of `Obb`.
list(FILTER names EXCLUDE REGEX "_ZNK?5graze3Obb")
list(TRANSFORM names REPLACE "\n(.+) ." "\\1 \\1.graze\n")
file(WRITE ${ARCHIVE}.renames ${names})

execute_process(COMMAND ${OBJCOPY} --redefine-syms=${ARCHIVE}.renames ${ARCHIVE}
  RESULT_VARIABLE status ERROR_QUIET)
file(REMOVE ${ARCHIVE}.renames)
if(NOT status EQUAL 0)
  message(STATUS "objcopy could not edit ${ARCHIVE}, as under link-time optimisation. "
    "Do not link it with code that is compiled with -ffast-math.")
endif()
