#include "io/scene/sensor_json.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "graze/io.hpp"
#include "io/faults.hpp"
#include "io/scene/value_json.hpp"

namespace graze::detail::scene_json {
namespace {

/// JSON has no NaN, so `null` stands for what a sensor did not see.
constexpr double not_sensed = std::numeric_limits<double>::quiet_NaN();

std::size_t size_of_filled_list(const Field& list) {
  if (list.size() == 0) list.fail("the list is empty");
  return list.size();
}

Vec3 read_sensed_point(const Field& point) {
  if (point.value().is_null()) return Vec3::Constant(not_sensed);
  point.expect_list_of(3, "numbers");
  Vec3 coordinates;
  for (std::size_t i = 0; i < 3; ++i)
    coordinates[i] = point.value()[i].is_null() ? not_sensed : read_coordinate(point.item(i));
  return coordinates;
}

std::int32_t read_cell_index(const Field& field) {
  const double index = field.number();
  if (std::abs(index) > Voxels::max_index || index != std::floor(index))
    field.fail_expecting("a whole number of magnitude at most " +
                         std::to_string(Voxels::max_index));
  return static_cast<std::int32_t>(index);
}

Voxels::Cube read_cube(const Field& cell) {
  if (!cell.is_list() || cell.size() != 4) cell.expect_list_of(3, "whole numbers");
  return {
      {read_cell_index(cell.item(0)), read_cell_index(cell.item(1)), read_cell_index(cell.item(2))},
      cell.size() == 4 ? read_cell_index(cell.item(3)) : 1};
}

}  // namespace

Shape read_point_cloud(const Field& shape, const ShapeSources& sources) {
  shape.allow_only({"type", "vertices", "file", "radius"});
  const auto file = shape.find("file"), vertices = shape.find("vertices");
  const double radius = shape.find("radius") ? read_length(shape.at("radius")) : 0;
  if (file.has_value() == vertices.has_value()) shape.fail("points take either file or vertices");
  if (file) {
    const std::string& name = read_file_name(*file);
    const auto load = [&](const std::filesystem::path& path) -> Shape {
      const std::vector<Vec3> points = load_points(path);
      return with_place([&] { return path.string(); }, [&] { return PointCloud(points, radius); });
    };
    return file->blame(
        [&] { return sources.files.get(name, ShapeType::point_cloud, radius, load); });
  }
  std::vector<Vec3> points(size_of_filled_list(*vertices));
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = read_sensed_point(vertices->item(i));
  return shape.blame([&] { return PointCloud(points, radius); });
}

Shape read_voxels(const Field& shape, const ShapeSources& sources) {
  shape.allow_only({"type", "size", "cells", "file"});
  const auto file = shape.find("file"), cells = shape.find("cells");
  if (file.has_value() == cells.has_value()) shape.fail("voxels take either file or cells");
  std::optional<double> size;
  if (cells || shape.find("size")) size = read_positive(shape.at("size"));
  if (file) {
    const std::string& name = read_file_name(*file);
    const auto load = [&](const std::filesystem::path& path) -> Shape {
      return load_voxels(path, size);
    };
    return file->blame(
        [&] { return sources.files.get(name, ShapeType::voxels, size.value_or(0), load); });
  }
  std::vector<Voxels::Cube> cubes(size_of_filled_list(*cells));
  for (std::size_t i = 0; i < cubes.size(); ++i) cubes[i] = read_cube(cells->item(i));
  return shape.blame([&] { return Voxels::from_cubes(*size, cubes); });
}

Shape read_height_field(const Field& shape, const ShapeSources& /*sources*/) {
  shape.allow_only({"type", "size", "heights"});
  const Field size = shape.at("size"), rows = shape.at("heights");
  size.expect_list_of(2, "lengths");
  const double size_x = read_positive(size.item(0)), size_y = read_positive(size.item(1));
  const std::size_t row_count = size_of_filled_list(rows);
  const std::size_t columns = size_of_filled_list(rows.item(0));
  std::vector<double> heights;
  for (std::size_t j = 0; j < row_count; ++j) {
    const Field row = rows.item(j);
    row.expect_list_of(columns, "heights");
    for (std::size_t i = 0; i < columns; ++i)
      heights.push_back(row.value()[i].is_null() ? not_sensed : read_coordinate(row.item(i)));
  }
  return shape.blame([&] { return HeightField(size_x, size_y, columns, std::move(heights)); });
}

// An object copies its members as it grows, so each long list is filled once it is in place.

Json point_cloud_json(const PointCloud& cloud) {
  Json shape{{"type", "points"}, {"radius", cloud.radius()}, {"vertices", Json::array()}};
  Json& vertices = shape["vertices"];
  for (const Vec3& point : cloud.points())
    vertices.push_back(point.allFinite() ? vector_json(point) : Json());
  return shape;
}

Json voxels_json(const Voxels& voxels) {
  Json shape{{"type", "voxels"}, {"size", voxels.size()}, {"cells", Json::array()}};
  Json& cells = shape["cells"];
  for (const auto& [cell, side] : voxels.cubes()) {
    cells.push_back(Json::array_t{cell[0], cell[1], cell[2]});
    if (side > 1) cells.back().push_back(side);
  }
  return shape;
}

Json height_field_json(const HeightField& field) {
  Json shape{{"type", "heightfield"},
             {"size", Json::array_t{field.size_x(), field.size_y()}},
             {"heights", Json::array()}};
  Json& rows = shape["heights"];
  for (std::size_t i = 0; i < field.heights().size(); ++i) {
    if (i % field.columns() == 0) rows.push_back(Json::array());
    const double height = field.heights()[i];
    rows.back().push_back(std::isnan(height) ? Json() : Json(height));
  }
  return shape;
}

}  // namespace graze::detail::scene_json
