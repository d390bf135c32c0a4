# Each folder of engine/ includes only itself and the layers above it, the program only the public
# headers, and those only Eigen and the standard library.
cmake_minimum_required(VERSION 3.22)

set(layers base geometry mesh convex boxes tree shape query study scene dynamics robot io cli)
list(JOIN layers "|" any_layer)

# Reports each include in `folder` that does not match `allowed`, or that matches `forbidden`.
function(check_includes folder allowed forbidden rule)
  file(GLOB_RECURSE files RELATIVE ${SOURCE_DIR} ${SOURCE_DIR}/${folder}/*.[ch]pp)
  if(NOT files)
    message(SEND_ERROR "${folder} has no sources")
  endif()
  foreach(file IN LISTS files)
    file(STRINGS ${SOURCE_DIR}/${file} includes REGEX "^ *# *include")
    list(TRANSFORM includes REPLACE "^ *# *include *([^ ]+).*" "\\1")
    foreach(header IN LISTS includes)
      # The program's folder for a command may have the name of a layer.
      string(REPLACE "\"" "" own_header ${SOURCE_DIR}/engine/cli/${header})
      if(folder STREQUAL engine/cli AND EXISTS ${own_header} AND NOT header MATCHES "\\.\\./")
        continue()
      endif()
      # Only those who use OMPL include its adapter.
      if(file STREQUAL include/graze/ompl.hpp AND header MATCHES "^<ompl/")
        continue()
      endif()
      if(NOT header MATCHES "${allowed}" OR header MATCHES "\\.\\./|${forbidden}")
        message(SEND_ERROR "${file} includes ${header}, but ${rule}")
      endif()
    endforeach()
  endforeach()
endfunction()

file(GLOB entries RELATIVE ${SOURCE_DIR}/engine ${SOURCE_DIR}/engine/*)
list(REMOVE_ITEM entries ${layers} CMakeLists.txt)
if(entries)
  message(SEND_ERROR "engine/ holds what is in no layer: ${entries}")
endif()

check_includes(include/graze "^(\"graze/|<Eigen/|<[a-z_]+>)" "graze/(io|ompl)\\.hpp"
  "public headers show no dependency but Eigen")
check_includes(engine/cli "." "^.(${any_layer}|graze/detail)/"
  "the program uses only the public headers")

set(below ${layers})
list(REMOVE_ITEM layers cli)
foreach(layer IN LISTS layers)
  list(REMOVE_ITEM below ${layer})
  list(JOIN below "|" forbidden)
  # graze::io is a library of its own, on top of graze::graze.
  if(NOT layer STREQUAL io)
    string(APPEND forbidden "|io|graze/io")
  endif()
  check_includes(engine/${layer} "." "^.(${forbidden})(/|\\.hpp)"
    "a layer uses only those above it")
endforeach()
