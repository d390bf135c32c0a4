# Gives one of the project's own targets its language level, warnings and floating-point rules.
function(graze_compile_options target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # Exact answers rest on each operation rounding once, as written, whatever flags a parent
  # project sets. Clang warns if -fno-fast-math has to undo a contraction, so that is turned off on
  # both sides of it. Nothing reads errno after a square root.
  target_compile_options(${target} PRIVATE
    "SHELL:-ffp-contract=off -fno-fast-math -ffp-contract=off" -fno-math-errno
    $<$<CXX_COMPILER_ID:Clang>:-fdenormal-fp-math=ieee>
    -Wall -Wextra -Wpedantic -Wshadow -Wno-psabi
    $<$<BOOL:${GRAZE_WARNINGS_AS_ERRORS}>:-Werror>)
  # A switch with no default must name every value, so that a new type cannot be forgotten.
  target_compile_options(${target} PRIVATE -Werror=switch)
  # `&` and `|` join conditions where a branch would be mispredicted.
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:Clang>:-Wno-bitwise-instead-of-logical>)
  # A caller that turns Eigen's alignment off passes poses that are aligned only as doubles are.
  # Clang would take the alignment of a reference from its type.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fmax-type-align=8>)
  # GCC's -Ofast also lets it write to memory that the code only reads.
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND
      "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}" MATCHES -Ofast)
    target_compile_options(${target} PRIVATE -fno-allow-store-data-races)
  endif()
  # Each of GCC's garbage collections walks all of the precompiled headers, and frees little. So it
  # waits until it holds a gigabyte, which few files reach.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND GRAZE_PRECOMPILE_HEADERS)
    target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=1048576)
  endif()
endfunction()

# Most files take longer to parse Eigen than to compile. A compiler cache such as ccache would
# refuse files with precompiled headers, and a unity build has little to gain from them.
if(CMAKE_CXX_COMPILER_LAUNCHER OR CMAKE_UNITY_BUILD OR CMAKE_DISABLE_PRECOMPILE_HEADERS)
  set(GRAZE_PRECOMPILE_HEADERS OFF)
else()
  set(GRAZE_PRECOMPILE_HEADERS ON)
endif()

# Precompiles Eigen, the common standard headers and those that follow. None of Graze's own are
# among them, so a source must still include those that it uses.
function(graze_precompile_headers target)
  if(GRAZE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} PRIVATE <Eigen/Geometry> <algorithm> <filesystem> <map>
      <memory> <mutex> <optional> <ranges> <span> <unordered_map> ${ARGN})
  endif()
endfunction()

# Other compilers refuse headers that were precompiled at another level of optimisation.
set(GRAZE_HEADERS_SUIT_ANY_LEVEL OFF)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  set(GRAZE_HEADERS_SUIT_ANY_LEVEL ON)
endif()

# Gives a target the engine's precompiled headers, and the flags under which GCC accepts them.
function(graze_reuse_engine_headers target)
  if(GRAZE_PRECOMPILE_HEADERS AND GRAZE_HEADERS_SUIT_ANY_LEVEL AND NOT BUILD_SHARED_LIBS)
    target_precompile_headers(${target} REUSE_FROM graze)
    target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:graze,COMPILE_DEFINITIONS>)
    target_compile_options(${target} PRIVATE -fPIC)
  endif()
endfunction()
