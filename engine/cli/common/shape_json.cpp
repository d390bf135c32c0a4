#include "common/shape_json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "common/quaternion.hpp"
#include "graze/collision.hpp"

namespace graze::cli {
namespace {

Vec3 read_three(const Field& field, double (*read)(const Field&)) {
  field.expect_list_of(3, "numbers");
  return Vec3{read(field.item(0)), read(field.item(1)), read(field.item(2))};
}

std::vector<Vec3> read_vertices(const Field& field) {
  std::vector<Vec3> vertices(field.size());
  if (vertices.empty()) field.fail("the list is empty");
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    vertices[i] = read_coordinates(field.item(i));
  }
  return vertices;
}

std::uint32_t read_index(const Field& field, std::size_t count) {
  const double index = field.number();
  if (index < 0 || index >= static_cast<double>(count) || index != std::floor(index)) {
    field.fail_expecting(fmt::format("a vertex's index, a whole number from 0 to {}", count - 1));
  }
  return static_cast<std::uint32_t>(index);
}

TriangleMesh read_inline_mesh(const Field& shape) {
  TriangleMesh mesh{read_vertices(shape.at("vertices")), {}};
  const Field triangles = shape.at("triangles");
  mesh.triangles.resize(triangles.size());
  if (mesh.triangles.empty()) triangles.fail("the list is empty");
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    const Field corners = triangles.item(i);
    corners.expect_list_of(3, "indices");
    for (std::size_t k = 0; k < 3; ++k) {
      mesh.triangles[i][k] = read_index(corners.item(k), mesh.vertices.size());
    }
  }
  return mesh;
}

ModelOptions read_model_options(const Field& shape) {
  ModelOptions options;
  if (const auto solid = shape.find("solid")) options.solid = solid->boolean();
  if (const auto scale = shape.find("scale")) {
    options.scale = scale->is_list() ? scale->vector() : Vec3(Vec3::Constant(scale->number()));
  }
  return options;
}

Shape read_mesh(const Field& shape, ModelFiles& files) {
  shape.allow_only({"type", "vertices", "triangles", "file", "scale", "solid"});
  const ModelOptions options = read_model_options(shape);
  const auto file = shape.find("file");
  if (file.has_value() == (shape.find("vertices") || shape.find("triangles"))) {
    shape.fail("a mesh takes either file, or vertices and triangles");
  }
  if (!file) {
    TriangleMesh mesh = read_inline_mesh(shape);
    return shape.blame([&] { return Model(std::move(mesh), options); });
  }
  const std::string& name = file->text();
  if (name.empty() || name.find('\0') != std::string::npos) file->fail_expecting("a file's name");
  return file->blame([&] { return files.get(name, options); });
}

/// The member of a shape that has only one besides its type.
Field sole_member(const Field& shape, const char* key) {
  shape.allow_only({"type", key});
  return shape.at(key);
}

template <class Round>
Shape read_round(const Field& shape) {
  shape.allow_only({"type", "radius", "length"});
  return Round{read_length(shape.at("radius")), read_length(shape.at("length"))};
}

Shape read_hull(const Field& field) {
  std::vector<Vec3> points = read_vertices(field);
  return field.blame([&] { return ConvexHull(std::move(points)); });
}

Shape read_half_space(const Field& shape) {
  shape.allow_only({"type", "normal", "offset"});
  const Vec3 normal = shape.at("normal").vector();
  const double offset = read_coordinate(shape.at("offset"));
  return shape.at("normal").blame([&] { return HalfSpace(normal, offset); });
}

Eigen::Matrix3d read_rotation(const Field& rows) {
  rows.expect_list_of(3, "rows");
  Pose pose = Pose::Identity();
  for (int i = 0; i < 3; ++i) pose.linear().row(i) = rows.item(i).vector();
  // Any query checks its poses, so what counts as a rotation is decided in one place.
  rows.blame([&] { return intersects(Sphere(0), pose, Sphere(0), pose); });
  return pose.linear();
}

}  // namespace

double read_coordinate(const Field& field) {
  const double value = field.number();
  if (std::abs(value) > max_coordinate) {
    field.fail_expecting(fmt::format("a magnitude of at most {}", max_coordinate));
  }
  return value;
}

double read_length(const Field& field) {
  if (field.number() < 0) field.fail_expecting("a length of at least 0");
  return read_coordinate(field);
}

Vec3 read_coordinates(const Field& field) { return read_three(field, read_coordinate); }

Shape read_shape(const Field& shape, ModelFiles& files) {
  const Field type_field = shape.at("type");
  const std::string& type = type_field.text();
  if (type == "box") return Box(read_three(sole_member(shape, "size"), read_length));
  if (type == "sphere") return Sphere(read_length(sole_member(shape, "radius")));
  if (type == "capsule") return read_round<Capsule>(shape);
  if (type == "cylinder") return read_round<Cylinder>(shape);
  if (type == "cone") return read_round<Cone>(shape);
  if (type == "ellipsoid") return Ellipsoid(read_three(sole_member(shape, "radii"), read_length));
  if (type == "convex") return read_hull(sole_member(shape, "vertices"));
  if (type == "halfspace") return read_half_space(shape);
  if (type == "mesh") return read_mesh(shape, files);
  type_field.fail_expecting(
      "box, sphere, capsule, cylinder, cone, ellipsoid, convex, halfspace or mesh");
}

Pose read_pose(const Field& pose) {
  pose.allow_only({"position", "quaternion", "rotation"});
  Pose result = Pose::Identity();
  if (const auto position = pose.find("position")) {
    result.translation() = read_coordinates(*position);
  }
  if (const auto quaternion = pose.find("quaternion")) {
    if (pose.find("rotation")) pose.fail("a pose takes a quaternion or a rotation, not both");
    const std::vector<double> wxyz = quaternion->numbers(4);
    result.linear() = quaternion->blame([&] { return rotation_of_quaternion(wxyz); });
  }
  if (const auto rotation = pose.find("rotation")) result.linear() = read_rotation(*rotation);
  return result;
}

std::optional<ModelFiles::Key> model_key_of(const Field& shape, const ModelFiles& files) {
  if (!shape.value().contains("file")) return std::nullopt;
  try {
    shape.allow_only({"type", "file", "scale", "solid"});
    if (shape.at("type").text() != "mesh") return std::nullopt;
    return files.key_of(shape.at("file").text(), read_model_options(shape));
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace graze::cli
