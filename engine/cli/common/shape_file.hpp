#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/command.hpp"
#include "common/json.hpp"
#include "common/mesh_file.hpp"
#include "graze/distance.hpp"

namespace graze::cli {

/// What the points of a cloud become.
struct PointOptions {
  std::optional<double> radius;
  std::optional<double> voxel_size;
};

/// Adds --radius and --voxel-size.
void add_point_options(Command& command, PointOptions& options);

/// Throws `Error` unless the options agree, and one of the files has a use for them.
void check_point_options(const PointOptions& options, const std::vector<std::string>& paths);

/// A mesh, a point cloud or an OctoMap that is named on the command line.
struct ShapeFile {
  /// Throws `Error` with the file's name if it cannot be read.
  ShapeFile(const std::string& path, const ModelOptions& model, const PointOptions& points);

  bool is_mesh() const { return shape.type() == ShapeType::model; }

  /// Such as "1,024 triangles".
  std::string census() const;
  /// Such as "triangle 5", "point 7" or "cell (1, 2, 3)", from the indices of a result.
  std::string describe(std::uint32_t triangle, std::uint32_t part) const;
  /// The same as keys of `result`, whose names end in `suffix`.
  void add_keys(std::uint32_t triangle, std::uint32_t part, const std::string& suffix,
                Json& result) const;

  /// What is drawn of it, with its name and pose, for `mesh_item` in the viewer.
  Json part_json(const Pose& pose) const;

  std::string name;  ///< The path as given, made printable.
  Shape shape;
  Bounds bounds;  ///< In the file's frame.
};

/// As for two meshes.
double smaller_radius(const ShapeFile& a, const ShapeFile& b);
void print_pair(const ShapeFile& a, const ShapeFile& b);

}  // namespace graze::cli
