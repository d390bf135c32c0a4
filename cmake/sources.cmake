# How the libraries' sources are compiled.

# Sets `result` to a line that includes each of the engine's files that follow.
function(graze_include_lines result)
  set(lines "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    file(RELATIVE_PATH file ${PROJECT_SOURCE_DIR}/engine ${file})
    string(APPEND lines "#include \"${file}\"\n")
  endforeach()
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

# graze_add_unit(<target> <name> [SCALAR [INLINED] | COLD] <source>...)
# Adds sources that are compiled as one file, since most take longer to parse their headers, and to
# instantiate the same templates again, than to compile their own code.
#
# SCALAR is for code that works on 3D vectors of doubles. Packing two of a vector's coordinates
# costs more in shuffles and stalled loads than it saves.
#
# INLINED is for a unit so large that GCC would stop inlining even the products of vectors, and whose
# loops over three coordinates are best left scalar too.
#
# COLD is for code that seldom runs, or spends its time in other code, and is compiled for a quick
# build.
function(graze_add_unit target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "SCALAR;INLINED;COLD" "" "")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE files)
  # CMake's own unity build joins a whole target, and would leave out files with options.
  if(CMAKE_UNITY_BUILD)
    target_sources(${target} PRIVATE ${files})
    return()
  endif()

  if(GRAZE_JOIN_SOURCES)
    graze_include_lines(includes ${files})
    set(files ${CMAKE_CURRENT_BINARY_DIR}/${name}_unit.cpp)
    file(CONFIGURE OUTPUT ${files} CONTENT "${includes}")
  endif()
  target_sources(${target} PRIVATE ${files})
  if(arg_SCALAR)
    set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES
      COMPILE_OPTIONS -fno-tree-slp-vectorize)
    if(arg_INLINED AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
      set_property(SOURCE ${files} TARGET_DIRECTORY ${target} APPEND PROPERTY
        COMPILE_OPTIONS -fno-tree-loop-vectorize --param=inline-unit-growth=150
          --param=max-inline-insns-auto=120 --param=max-inline-insns-single=400)
    endif()
  elseif(arg_COLD)
    set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES
      COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1>)
    if(NOT GRAZE_HEADERS_SUIT_ANY_LEVEL)
      set_source_files_properties(${files} TARGET_DIRECTORY ${target} PROPERTIES
        SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endif()
endfunction()

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mprefer-vector-width=256 GRAZE_HAS_VECTOR_WIDTH)
check_cxx_compiler_flag("-mmove-max=256 -mstore-max=256" GRAZE_HAS_MOVE_WIDTH)
check_cxx_compiler_flag("-Werror -fschedule-insns -fsched-pressure" GRAZE_HAS_EARLY_SCHEDULING)

# The x86 instruction sets to leave out. Plain code stays, so the build still runs on any processor.
set(GRAZE_UNUSED_TARGETS 0)
if(GRAZE_HOST_VECTORS_ONLY AND NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXSourceRuns)
  foreach(feature IN ITEMS avx2 avx512vl)
    check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"${feature}\"); }"
      GRAZE_HOST_HAS_${feature})
  endforeach()
  if(GRAZE_HOST_HAS_avx512vl)
    set(GRAZE_UNUSED_TARGETS "(HWY_SSE4 | HWY_AVX2)")
  elseif(GRAZE_HOST_HAS_avx2)
    set(GRAZE_UNUSED_TARGETS "(HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL)")
  endif()
endif()

# graze_add_vector_unit(<name> [FUSED] [SCALAR] [SCHEDULED] <source>...)
# Adds sources to graze::graze as one file, which Highway reads once for every instruction set.
# FUSED lets their lanes fuse multiply-adds. SCALAR is as above. SCHEDULED has GCC interleave long
# chains of arithmetic, which on x86 it otherwise leaves to the processor.
function(graze_add_vector_unit name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FUSED;SCALAR;SCHEDULED" "" "")
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name}_unit.cpp)
  file(RELATIVE_PATH own_name ${PROJECT_BINARY_DIR}/engine ${unit})
  graze_include_lines(includes ${arg_UNPARSED_ARGUMENTS})
  set(GRAZE_FUSED_LANES ${arg_FUSED})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/vector_unit.cpp.in ${unit})

  # Lane types stay in registers only once their small loops are unrolled.
  set(options $<$<NOT:$<CONFIG:Debug>>:-O3>)
  if(arg_SCALAR)
    list(APPEND options -fno-tree-slp-vectorize)
  endif()
  # clang-tidy reads the commands of a unity build, and does not know these two.
  if(arg_SCHEDULED AND GRAZE_HAS_EARLY_SCHEDULING AND NOT CMAKE_UNITY_BUILD)
    list(APPEND options -fschedule-insns -fsched-pressure)
  endif()
  # The lanes are 256 bits wide. Left alone, a compiler copies nodes with 512-bit moves, for which
  # some Intel processors lower their clock by a sixth.
  if(GRAZE_HAS_VECTOR_WIDTH AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND options -mprefer-vector-width=256)
    # clang-tidy reads the commands of a unity build, and does not know these two.
    if(GRAZE_HAS_MOVE_WIDTH AND NOT CMAKE_UNITY_BUILD)
      list(APPEND options -mmove-max=256
        $<$<VERSION_LESS:$<CXX_COMPILER_VERSION>,16>:-mstore-max=256>)
    endif()
  endif()
  # These checks would keep every lane in memory, and make each walk take minutes to compile.
  if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=[^ ]*(address|undefined)")
    list(APPEND options -fno-sanitize=null,alignment,pointer-overflow,object-size,vptr
      -fno-sanitize-address-use-after-scope)
  endif()
  target_sources(graze PRIVATE ${unit})
  set_source_files_properties(${unit} TARGET_DIRECTORY graze PROPERTIES
    COMPILE_OPTIONS "${options}"
    SKIP_PRECOMPILE_HEADERS ON
    SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
