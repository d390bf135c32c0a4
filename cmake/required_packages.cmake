# pip hides a build's warnings, so there no library is optional. This names all that are missing
# in one message, with the Debian packages that hold them.
function(graze_require_packages)
  list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake/modules)
  set(missing "")
  set(debian_packages "")
  foreach(pair IN LISTS ARGN)
    string(REGEX MATCH "(.+)=(.+)" pair ${pair})
    set(package ${CMAKE_MATCH_1})
    set(debian_package ${CMAKE_MATCH_2})
    set(components "")
    if(package STREQUAL ICU)
      set(components COMPONENTS i18n uc data)
    elseif(package STREQUAL Python)
      set(components COMPONENTS Interpreter Development.Module)
    endif()
    find_package(${package} QUIET ${components})
    if(NOT ${package}_FOUND)
      list(APPEND missing ${package})
      string(APPEND debian_packages " ${debian_package}")
    endif()
  endforeach()
  if(missing)
    list(JOIN missing ", " missing)
    message(FATAL_ERROR "Graze needs the development files of: ${missing}. On Debian or Ubuntu, "
      "run:\n  sudo apt-get install${debian_packages}\n")
  endif()
endfunction()

graze_require_packages(Python=python3-dev Eigen3=libeigen3-dev TBB=libtbb-dev hwy=libhwy-dev
  Qhull=libqhull-dev ICU=libicu-dev pugixml=libpugixml-dev LibZip=libzip-dev Draco=libdraco-dev
  meshoptimizer=libmeshoptimizer-dev urdfdom=liburdfdom-dev liblzf=liblzf-dev
  OctoMap=liboctomap-dev CLI11=libcli11-dev nlohmann_json=nlohmann-json3-dev fmt=libfmt-dev)
