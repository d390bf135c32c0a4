#pragma once

#include "common/shape_file.hpp"

namespace graze::cli {

/// Prints what `graze info` tells of a point cloud or of voxels.
void print_sensor_info(const ShapeFile& file, bool as_json);

}  // namespace graze::cli
