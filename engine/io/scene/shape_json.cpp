#include "io/scene/shape_json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/public_types.hpp"
#include "convex/convex.hpp"
#include "convex/hull/hull.hpp"
#include "io/scene/sensor_json.hpp"
#include "io/scene/value_json.hpp"

namespace graze::detail::scene_json {
namespace {

/// In the order of `BoxType`.
constexpr std::array<std::string_view, 2> box_type_names{"obb", "aabb"};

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
    field.fail_expecting("a vertex's index, a whole number from 0 to " + std::to_string(count - 1));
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
  if (const auto box_type = shape.find("box_type")) {
    options.box_type = static_cast<BoxType>(box_type->choice(box_type_names));
  }
  return options;
}

Shape read_mesh(const Field& shape, const ShapeSources& sources) {
  shape.allow_only({"type", "vertices", "triangles", "file", "scale", "solid", "box_type"});
  const ModelOptions options = read_model_options(shape);
  const auto file = shape.find("file");
  if (file.has_value() == (shape.find("vertices") || shape.find("triangles"))) {
    shape.fail("a mesh takes either file, or vertices and triangles");
  }
  if (!file) {
    TriangleMesh mesh = read_inline_mesh(shape);
    return shape.blame([&] { return Model(std::move(mesh), options); });
  }
  const std::string& name = read_file_name(*file);
  return file->blame([&] { return sources.files.get(name, options); });
}

/// The member of a shape that has only one besides its type.
Field sole_member(const Field& shape, const char* key) {
  shape.allow_only({"type", key});
  return shape.at(key);
}

Shape read_box(const Field& shape, const ShapeSources& /*sources*/) {
  return Box(read_lengths(sole_member(shape, "size")));
}

Shape read_sphere(const Field& shape, const ShapeSources& /*sources*/) {
  return Sphere(read_length(sole_member(shape, "radius")));
}

template <class Round>
Shape read_round(const Field& shape, const ShapeSources& /*sources*/) {
  shape.allow_only({"type", "radius", "length"});
  return Round{read_length(shape.at("radius")), read_length(shape.at("length"))};
}

Shape read_ellipsoid(const Field& shape, const ShapeSources& /*sources*/) {
  return Ellipsoid(read_lengths(sole_member(shape, "radii")));
}

Shape read_hull(const Field& shape, const ShapeSources& /*sources*/) {
  const Field vertices = sole_member(shape, "vertices");
  std::vector<Vec3> points = read_vertices(vertices);
  return vertices.blame([&] { return ConvexHull(std::move(points)); });
}

Shape read_half_space(const Field& shape, const ShapeSources& /*sources*/) {
  shape.allow_only({"type", "normal", "offset"});
  const Vec3 normal = shape.at("normal").vector();
  const double offset = read_coordinate(shape.at("offset"));
  return shape.at("normal").blame([&] { return HalfSpace(normal, offset); });
}

Shape read_compound(const Field& shape, const ShapeSources& sources) {
  const Field list = sole_member(shape, "parts");
  std::vector<Compound::Part> parts;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Field part = list.item(i);
    part.allow_only({"shape", "pose"});
    parts.push_back({sources.part(part.at("shape"))});
    if (const auto pose = part.find("pose")) parts.back().pose = read_pose(*pose);
  }
  return list.blame([&] { return Compound(std::move(parts)); });
}

struct ShapeForm {
  std::string_view type;
  Shape (*read)(const Field&, const ShapeSources&);
};

/// A new type of shape gets a row here, and a case in `shape_json`.
constexpr std::array shape_forms{ShapeForm{"box", read_box},
                                 ShapeForm{"sphere", read_sphere},
                                 ShapeForm{"capsule", read_round<Capsule>},
                                 ShapeForm{"cylinder", read_round<Cylinder>},
                                 ShapeForm{"cone", read_round<Cone>},
                                 ShapeForm{"ellipsoid", read_ellipsoid},
                                 ShapeForm{"convex", read_hull},
                                 ShapeForm{"halfspace", read_half_space},
                                 ShapeForm{"mesh", read_mesh},
                                 ShapeForm{"compound", read_compound},
                                 ShapeForm{"points", read_point_cloud},
                                 ShapeForm{"voxels", read_voxels},
                                 ShapeForm{"heightfield", read_height_field}};

Json typed_json(const char* type, const char* key, Json value) {
  Json shape;
  shape["type"] = type;
  shape[key] = std::move(value);
  return shape;
}

template <class Round>
Json round_json(const char* type, const Round& round) {
  Json shape = typed_json(type, "radius", round.radius());
  shape["length"] = round.length();
  return shape;
}

/// Points that are no corner are kept, since a hull without them would round differently.
Json hull_json(const ConvexHull& hull) {
  Json points = Json::array();
  for (const Point& point : Convex(hull).hull->points)
    points.push_back(vector_json(to_vec3(point)));
  return typed_json("convex", "vertices", std::move(points));
}

Json half_space_json(const HalfSpace& half_space) {
  Json shape = typed_json("halfspace", "normal", vector_json(half_space.normal()));
  shape["offset"] = half_space.offset();
  // With a long normal, a half-space takes an offset that a file may not hold.
  read_coordinate(Field(shape).at("offset"));
  return shape;
}

Json model_json(const Model& model) {
  const ModelOptions& options = model.options();
  Json shape = typed_json("mesh", "solid", options.solid);
  if (options.box_type != BoxType::obb) {
    shape["box_type"] = std::string(box_type_names[static_cast<std::size_t>(options.box_type)]);
  }
  // An object copies its members as it grows, so both lists are filled once they are in place.
  shape["vertices"] = Json::array();
  shape["triangles"] = Json::array();
  Json &vertices = shape["vertices"], &triangles = shape["triangles"];
  const TriangleMesh mesh = model.mesh();
  for (const Vec3& vertex : mesh.vertices) vertices.push_back(vector_json(vertex));
  for (const auto& [a, b, c] : mesh.triangles) triangles.push_back(Json::array_t{a, b, c});
  return shape;
}

Json compound_json(const Compound& compound, const std::function<Json(const Shape&)>& part_json) {
  Json parts = Json::array();
  for (const Compound::Part& part : compound.parts()) {
    Json entry;
    entry["shape"] = part_json(part.shape);
    if (Json pose = pose_json(part.pose); !pose.empty()) entry["pose"] = std::move(pose);
    parts.push_back(std::move(entry));
  }
  return typed_json("compound", "parts", std::move(parts));
}

}  // namespace

Shape read_shape(const Field& shape, const ShapeSources& sources) {
  std::array<std::string_view, shape_forms.size()> types;
  std::ranges::transform(shape_forms, types.begin(), &ShapeForm::type);
  return shape_forms[shape.at("type").choice(types)].read(shape, sources);
}

std::vector<Field> part_shapes(const Field& shape) {
  std::vector<Field> shapes;
  if (shape.at("type").text() != "compound") return shapes;
  const Field parts = sole_member(shape, "parts");
  for (std::size_t i = 0; i < parts.size(); ++i) shapes.push_back(parts.item(i).at("shape"));
  return shapes;
}

std::optional<ModelFiles::Key> model_key_of(const Field& shape, const ModelFiles& files) {
  if (!shape.value().contains("file")) return std::nullopt;
  try {
    shape.allow_only({"type", "file", "scale", "solid", "box_type"});
    if (shape.at("type").text() != "mesh") return std::nullopt;
    return files.key_of(shape.at("file").text(), read_model_options(shape));
  } catch (const Error&) {
    return std::nullopt;
  }
}

Json shape_json(const Shape& shape, const std::function<Json(const Shape&)>& part_json) {
  switch (shape.type()) {
    case ShapeType::sphere:
      return typed_json("sphere", "radius", shape.get_if<Sphere>()->radius());
    case ShapeType::box:
      return typed_json("box", "size", vector_json(shape.get_if<Box>()->size()));
    case ShapeType::capsule:
      return round_json("capsule", *shape.get_if<Capsule>());
    case ShapeType::cylinder:
      return round_json("cylinder", *shape.get_if<Cylinder>());
    case ShapeType::cone:
      return round_json("cone", *shape.get_if<Cone>());
    case ShapeType::ellipsoid:
      return typed_json("ellipsoid", "radii", vector_json(shape.get_if<Ellipsoid>()->radii()));
    case ShapeType::convex_hull:
      return hull_json(*shape.get_if<ConvexHull>());
    case ShapeType::half_space:
      return half_space_json(*shape.get_if<HalfSpace>());
    case ShapeType::model:
      return model_json(*shape.get_if<Model>());
    case ShapeType::compound:
      return compound_json(*shape.get_if<Compound>(), part_json);
    case ShapeType::point_cloud:
      return point_cloud_json(*shape.get_if<PointCloud>());
    case ShapeType::voxels:
      return voxels_json(*shape.get_if<Voxels>());
    case ShapeType::height_field:
      return height_field_json(*shape.get_if<HeightField>());
    case ShapeType::support_shape:
      break;
  }
  throw Error(
      ErrorCode::unsupported,
      "a SupportShape is a function, which no file can hold; save its tessellate() instead");
}

}  // namespace graze::detail::scene_json
