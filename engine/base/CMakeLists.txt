graze_add_unit(graze base
  parallel.cpp
  public_types.cpp
  subnormals.cpp
  version.cpp)

target_compile_definitions(graze PRIVATE GRAZE_VERSION="${PROJECT_VERSION}")
