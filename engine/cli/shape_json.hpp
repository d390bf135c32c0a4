#pragma once

// The SHAPE and POSE forms of docs/json.md. Each function throws `Error` with the key's path.

#include <filesystem>
#include <span>

#include "graze/shape.hpp"
#include "json_field.hpp"
#include "model_files.hpp"

namespace graze::cli {

/// One number, or three, of magnitude at most `max_coordinate`.
double read_coordinate(const Field& field);
Vec3 read_coordinates(const Field& field);
/// The same, and not negative.
double read_length(const Field& field);

Shape read_shape(const Field& shape, ModelFiles& files);
Pose read_pose(const Field& pose);

/// Each scale and solidity of a mesh file is a model of its own. This refuses shapes that ask for
/// too many such copies, before any is built. Other faults are left to `read_shape`.
void check_mesh_copies(std::span<const Field> shapes, const std::filesystem::path& folder);

}  // namespace graze::cli
