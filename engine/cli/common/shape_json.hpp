#pragma once

// The SHAPE and POSE forms of docs/json.md. Each function throws `Error` with the key's path.

#include <optional>

#include "common/json_field.hpp"
#include "common/model_files.hpp"
#include "graze/shape.hpp"

namespace graze::cli {

/// One number, or three, of magnitude at most `max_coordinate`.
double read_coordinate(const Field& field);
Vec3 read_coordinates(const Field& field);
/// The same, and not negative.
double read_length(const Field& field);

Shape read_shape(const Field& shape, ModelFiles& files);
Pose read_pose(const Field& pose);

/// Which model a shape asks for, if it is a mesh file. Any fault is left to `read_shape`.
std::optional<ModelFiles::Key> model_key_of(const Field& shape, const ModelFiles& files);

}  // namespace graze::cli
