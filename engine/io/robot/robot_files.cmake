# The part of graze::io that reads robots, and the optional libraries that it needs.
find_package(urdfdom QUIET)
if(urdfdom_FOUND AND has_collada)
  graze_add_unit(graze_io robot_files COLD
    robot/configuration_file.cpp
    robot/link_mesh.cpp
    robot/load_robot.cpp
    robot/mesh_finder.cpp
    robot/srdf.cpp
    robot/urdf.cpp
    robot/urdf_layout.cpp
    robot/urdf_model.cpp)
  # Debian's package names the host's own folders, where a cross build must not look.
  if(CMAKE_CROSSCOMPILING)
    set_target_properties(urdfdom::urdfdom_model PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ""
      INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "" INTERFACE_LINK_LIBRARIES console_bridge::console_bridge)
  endif()
  target_link_libraries(graze_io PRIVATE urdfdom::urdfdom_model)
else()
  message(WARNING "urdfdom or pugixml was not found, so graze::io will refuse URDF files.")
  graze_add_unit(graze_io robot_files COLD robot/configuration_file.cpp robot/without_urdfdom.cpp)
endif()
