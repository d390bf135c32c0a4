#pragma once

// One reader a format. Each takes a file's bytes, whatever they are, and either returns what they
// hold or throws `Error` with the cause and its line or byte. A point may be NaN.

#include <string_view>
#include <vector>

#include "base/point.hpp"
#include "graze/sensor_shapes.hpp"

namespace graze::detail {

std::vector<Point> read_pcd(std::string_view bytes);
std::vector<Point> read_xyz(std::string_view bytes);

/// Both kinds, .bt and .ot, which their first lines tell apart.
Voxels read_octomap(std::string_view bytes);

}  // namespace graze::detail
