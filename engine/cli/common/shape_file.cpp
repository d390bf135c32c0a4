#include "common/shape_file.hpp"

#include <algorithm>

#include "common/display_mesh.hpp"
#include "common/numbers.hpp"
#include "common/output.hpp"
#include "common/page.hpp"
#include "common/text.hpp"
#include "graze/io.hpp"

namespace graze::cli {
namespace {

double parse_point_length(const std::string& text) {
  const double length = parse_number(text);
  if (length < 0) throw Error(ErrorCode::invalid_argument, "'" + printable(text) + "' is negative");
  return length;
}

Shape load_shape(const std::string& path, const ModelOptions& model, const PointOptions& options) {
  const FileContent content = content_of(path);
  if (content == FileContent::mesh) return build_model(load_mesh(path), path, model);
  if (content == FileContent::voxels) return load_voxels(path);
  if (options.voxel_size) return load_voxels(path, options.voxel_size);
  const std::vector<Vec3> points = load_points(path);
  try {
    return PointCloud(points, options.radius.value_or(0));
  } catch (const Error& error) {
    throw Error(error.code(), path + ": " + error.what());
  }
}

/// Unlike `bounding_box`, it has no margin.
Bounds exact_bounds(const Shape& shape) {
  if (const auto* model = shape.get_if<Model>()) return bounds_at(model->mesh(), Pose::Identity());
  Bounds bounds;
  if (const auto* voxels = shape.get_if<Voxels>()) {
    for (const auto& [cell, side] : voxels->cubes()) {
      const Vec3 least(cell[0], cell[1], cell[2]);
      bounds.extend(voxels->size() * least).extend(voxels->size() * (least + Vec3::Constant(side)));
    }
    return bounds;
  }
  const PointCloud& cloud = *shape.get_if<PointCloud>();
  const Vec3 reach = Vec3::Constant(cloud.radius());
  for (const Vec3& point : cloud.points()) {
    if (point.allFinite()) bounds.extend(point - reach).extend(point + reach);
  }
  return bounds;
}

}  // namespace

void add_point_options(Command& command, PointOptions& options) {
  command.add_option(
      "--radius", "LENGTH", "Put a ball this large around each point of a cloud",
      [&options](const std::string& text) { options.radius = parse_point_length(text); });
  command.add_option(
      "--voxel-size", "LENGTH", "Make a point cloud into voxels of this size",
      [&options](const std::string& text) { options.voxel_size = parse_point_length(text); });
}

void check_point_options(const PointOptions& options, const std::vector<std::string>& paths) {
  if (options.radius && options.voxel_size)
    throw Error(ErrorCode::invalid_argument, "a cloud takes --radius or --voxel-size, not both");
  const auto is_cloud = [](const std::string& path) {
    return content_of(path) == FileContent::points;
  };
  if ((options.radius || options.voxel_size) && std::ranges::none_of(paths, is_cloud)) {
    throw Error(ErrorCode::invalid_argument,
                std::string(options.radius ? "--radius" : "--voxel-size") +
                    " is for point clouds, and no file is one");
  }
}

ShapeFile::ShapeFile(const std::string& path, const ModelOptions& model, const PointOptions& points)
    : name(printable(path)), shape(load_shape(path, model, points)), bounds(exact_bounds(shape)) {}

std::string ShapeFile::census() const {
  if (const auto* cloud = shape.get_if<PointCloud>())
    return format_count(cloud->point_count(), "point");
  if (const auto* voxels = shape.get_if<Voxels>())
    return format_count(voxels->cube_count(), "cube");
  return format_count(shape.get_if<Model>()->triangle_count(), "triangle");
}

std::string ShapeFile::describe(std::uint32_t triangle, std::uint32_t part) const {
  if (is_mesh()) return triangle != no_index ? fmt::format("triangle {}", triangle) : "no triangle";
  const auto* voxels = shape.get_if<Voxels>();
  if (voxels == nullptr) return fmt::format("point {}", part);
  const auto [cell, side] = voxels->cube(part);
  return fmt::format("{}cell ({}, {}, {})",
                     side > 1 ? fmt::format("the cube of side {} from ", side) : "", cell[0],
                     cell[1], cell[2]);
}

void ShapeFile::add_keys(std::uint32_t triangle, std::uint32_t part, const std::string& suffix,
                         Json& result) const {
  if (is_mesh()) {
    result["triangle" + suffix] = triangle;
    return;
  }
  result["part" + suffix] = part;
  if (const auto* voxels = shape.get_if<Voxels>()) {
    const auto [cell, side] = voxels->cube(part);
    result["cell" + suffix] = cell;
    result["side" + suffix] = side;
  }
}

Json ShapeFile::part_json(const Pose& pose) const {
  Json part = mesh_json(display_mesh(shape, pose, {}));
  part["name"] = name;
  part["pose"] = matrix_json(pose);
  part["census"] = census();
  return part;
}

double smaller_radius(const ShapeFile& a, const ShapeFile& b) {
  const auto [smaller, larger] =
      std::minmax({a.bounds.diagonal().norm(), b.bounds.diagonal().norm()});
  return (smaller > 0 ? smaller : larger) / 2;
}

void print_pair(const ShapeFile& a, const ShapeFile& b) {
  print_line("A: {}, {}", a.name, a.census());
  print_line("B: {}, {}", b.name, b.census());
}

}  // namespace graze::cli
