#pragma once

// What the constructors of point clouds, voxels and height fields all check.

#include <cstddef>
#include <sstream>
#include <string>

#include "graze/error.hpp"
#include "graze/sensor_shapes.hpp"

namespace graze::detail {

inline double checked_spacing(double size, const char* name) {
  if (size >= min_size && size <= max_coordinate) return size;
  std::ostringstream message;
  message << name << " is not a length from " << min_size << " to " << max_coordinate << " ("
          << size << ")";
  throw Error(ErrorCode::invalid_shape, message.str());
}

inline void check_sample_count(std::size_t count, const char* things) {
  if (count <= max_samples) return;
  throw Error(ErrorCode::limit_exceeded, "there are " + std::to_string(count) + " " + things +
                                             "; the limit is " + std::to_string(max_samples));
}

inline std::uint32_t checked_sample_index(std::size_t index, std::size_t count, const char* thing) {
  if (index < count) return static_cast<std::uint32_t>(index);
  throw Error(ErrorCode::invalid_argument, std::string(thing) + " " + std::to_string(index) +
                                               " is out of range: there are " +
                                               std::to_string(count));
}

}  // namespace graze::detail
