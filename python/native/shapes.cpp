// Shapes, and the files that hold them.

#include "graze/bounds.hpp"
#include "graze/io.hpp"
#include "graze/tessellate.hpp"
#include "results.hpp"

namespace graze::python {

inline auto names_of(Tag<BoxType> /*type*/) { return std::array{"obb", "aabb"}; }
inline auto names_of(Tag<FileContent> /*type*/) { return std::array{"mesh", "points", "voxels"}; }
inline auto names_of(Tag<ShapeType> /*type*/) {
  return std::array{"sphere",    "box",         "capsule",       "cylinder",    "cone",
                    "ellipsoid", "convex_hull", "support_shape", "half_space",  "model",
                    "compound",  "point_cloud", "voxels",        "height_field"};
}

GRAZE_RECORD(ModelOptions, "ModelOptions", solid, scale, box_type, quick_build);
GRAZE_RECORD(MeshSummary, "MeshSummary", triangles, vertices, area, min, max, open_edges, closed,
             has_inside);
GRAZE_RECORD(MeshPart, "MeshPart", name, mesh);

/// A new shape goes to the constructor of its Python class, with no class of its own yet.
template <detail::ConcreteShape T>
struct Convert<T> {
  static nb::object write(const T& shape) { return nb::cast(Native{Shape(shape)}); }
};

/// Rows of heights, which may be NaN.
struct Heights {
  std::size_t columns;
  std::vector<double> values;
};

template <>
struct Convert<Heights> {
  static Heights read(nb::handle value, const Name& name) {
    const Numbers numbers(value, name);
    if (numbers.dimensions() != 2) refuse(name, "must have the shape (rows, columns)");
    return {numbers.extent(1), {numbers.values().begin(), numbers.values().end()}};
  }
};

namespace {

using Cells = std::vector<Voxels::Cell>;

void bind_convex_shapes(const Binder& def) {
  def("sphere radius", [](double radius) { return Sphere(radius); });
  def("box size", [](const Vec3& size) { return Box(size); });
  def("capsule radius length",
      [](double radius, double length) { return Capsule(radius, length); });
  def("cylinder radius length",
      [](double radius, double length) { return Cylinder(radius, length); });
  def("cone radius length", [](double radius, double length) { return Cone(radius, length); });
  def("ellipsoid radii", [](const Vec3& radii) { return Ellipsoid(radii); });
  def("convex_hull points", [](std::vector<Vec3> points) { return ConvexHull(std::move(points)); });
  def("support_shape support", [](SupportShape::Function f) { return SupportShape(std::move(f)); });
  def("half_space normal offset",
      [](const Vec3& normal, double offset) { return HalfSpace(normal, offset); });

  def("sphere_radius self", &Sphere::radius);
  def("box_size self", &Box::size);
  def("capsule_radius self", &Capsule::radius);
  def("capsule_length self", &Capsule::length);
  def("cylinder_radius self", &Cylinder::radius);
  def("cylinder_length self", &Cylinder::length);
  def("cone_radius self", &Cone::radius);
  def("cone_length self", &Cone::length);
  def("ellipsoid_radii self", &Ellipsoid::radii);
  def("convex_hull_vertices self", &ConvexHull::vertices);
  def("convex_hull_triangles self", &ConvexHull::triangles);
  def("support_shape_support self direction", &SupportShape::support);
  def("half_space_normal self", &HalfSpace::normal);
  def("half_space_offset self", &HalfSpace::offset);
}

void bind_meshes(const Binder& def) {
  def("model ** **", [](TriangleMesh mesh, const ModelOptions& options) {
    return Model(std::move(mesh), options);
  });
  def("model_options self", &Model::options);
  def("model_triangle_count self", &Model::triangle_count);
  def("model_triangle self index", [](const Model& model, std::size_t index) {
    const std::array<Vec3, 3> corners = model.triangle(index);
    return std::vector(corners.begin(), corners.end());
  });
  def("model_mesh self", &Model::mesh);
  def("model_refitted self vertices", &Model::refitted);
  def("model_bytes self", &Model::bytes);
  def("compound parts",
      [](std::vector<Compound::Part> parts) { return Compound(std::move(parts)); });
  def("compound_parts self", &Compound::parts);

  def("summarize mesh", summarize);
  def("load_mesh path", load_mesh);
  def("load_parts path", load_parts);
  def("join_faces objects", join_faces);
}

Voxels voxels_from_cubes(double size, const Cells& cells, const std::vector<std::int32_t>& sides) {
  if (sides.size() != cells.size()) refuse({"sides"}, "must have one item for each of the cells");
  std::vector<Voxels::Cube> cubes(cells.size());
  for (std::size_t i = 0; i < cells.size(); ++i) cubes[i] = {cells[i], sides[i]};
  return Voxels::from_cubes(size, cubes);
}

void bind_sensor_shapes(const Binder& def) {
  def("point_cloud points radius",
      [](const SensedPoints& points, double radius) { return PointCloud(points, radius); });
  def("point_cloud_radius self", &PointCloud::radius);
  def("point_cloud_point_count self", &PointCloud::point_count);
  def("point_cloud_skipped_count self", &PointCloud::skipped_count);
  def("point_cloud_point self index", &PointCloud::point);
  def("point_cloud_points self", &PointCloud::points);
  def("point_cloud_bytes self", &PointCloud::bytes);

  def("voxels size cells", [](double size, const Cells& cells) { return Voxels(size, cells); });
  def("voxels_from_cubes size cells sides", voxels_from_cubes);
  def("voxels_from_points size points",
      [](double size, const SensedPoints& points) { return Voxels::from_points(size, points); });
  def("voxels_changed self filled cleared", &Voxels::changed);
  def("voxels_size self", &Voxels::size);
  def("voxels_cell_at self point", [](const Voxels& voxels, const Many<Vec3>& points) {
    Cells cells(points.items.size());
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = voxels.cell_at(points[i]);
    return cells;
  });
  def("voxels_is_filled self cell", [](const Voxels& voxels, const Cells& cells) {
    Many<bool> answers;
    for (const Voxels::Cell& cell : cells) answers.items.push_back(voxels.is_filled(cell) ? 1 : 0);
    return answers;
  });
  def("voxels_cube_count self", &Voxels::cube_count);
  def("voxels_cube self index", [](const Voxels& voxels, std::size_t index) {
    const Voxels::Cube cube = voxels.cube(index);
    return std::pair(Cells{cube.cell}, cube.side);
  });
  def("voxels_cubes self", [](const Voxels& voxels) {
    std::pair<Cells, std::vector<double>> cubes;
    for (const Voxels::Cube& cube : voxels.cubes()) {
      cubes.first.push_back(cube.cell);
      cubes.second.push_back(cube.side);
    }
    return cubes;
  });
  def("voxels_bytes self", &Voxels::bytes);

  def("height_field size heights", [](const Vec<2>& size, Heights heights) {
    return HeightField(size.x(), size.y(), heights.columns, std::move(heights.values));
  });
  def("height_field_size_x self", &HeightField::size_x);
  def("height_field_size_y self", &HeightField::size_y);
  def("height_field_columns self", &HeightField::columns);
  def("height_field_heights self", &HeightField::heights);
  def("height_field_bytes self", &HeightField::bytes);

  def("load_points path", load_points);
  def("load_voxels path size", load_voxels);
  def("content_of path", content_of);
}

}  // namespace

void bind_shapes(nb::module_& module) {
  const Binder def(module, "");
  bind_convex_shapes(def);
  bind_meshes(def);
  bind_sensor_shapes(def);
  def("shape_type shape", [](const Shape& shape) { return shape.type(); });
  def("shape_identity shape",
      [](const Shape& shape) { return reinterpret_cast<std::uintptr_t>(shape.identity()); });
  def("mass_properties shape density", mass_properties);
  def("bounding_box shape pose", bounding_box);
  def("tessellate shape segments", tessellate);
  def("enclosing_surface model", enclosing_surface);
}

}  // namespace graze::python
