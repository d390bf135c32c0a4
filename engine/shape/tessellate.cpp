#include "graze/tessellate.hpp"

#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "convex/hull/hull.hpp"
#include "graze/error.hpp"
#include "shape/composite/composite.hpp"
#include "shape/tessellation.hpp"

namespace graze {
namespace detail {
namespace {

struct Ring {
  double radius, z;
};

/// Turns a profile about z. It runs upwards, from the pole `bottom` over `rings` to the pole `top`.
TriangleMesh turned_profile(double bottom, const std::vector<Ring>& rings, double top,
                            std::uint32_t segments) {
  TriangleMesh mesh{{Vec3(0, 0, bottom), Vec3(0, 0, top)}, {}};
  for (const Ring& ring : rings) {
    for (std::uint32_t i = 0; i < segments; ++i) {
      const double angle = 2 * std::numbers::pi * i / segments;
      mesh.vertices.emplace_back(ring.radius * std::cos(angle), ring.radius * std::sin(angle),
                                 ring.z);
    }
  }
  const auto at = [&](std::uint32_t ring, std::uint32_t i) {
    return 2 + ring * segments + i % segments;
  };
  const auto last = static_cast<std::uint32_t>(rings.size() - 1);
  for (std::uint32_t i = 0; i < segments; ++i) {
    mesh.triangles.push_back({0, at(0, i + 1), at(0, i)});
    for (std::uint32_t ring = 0; ring < last; ++ring) {
      mesh.triangles.push_back({at(ring, i), at(ring, i + 1), at(ring + 1, i + 1)});
      mesh.triangles.push_back({at(ring, i), at(ring + 1, i + 1), at(ring + 1, i)});
    }
    mesh.triangles.push_back({1, at(last, i), at(last, i + 1)});
  }
  return mesh;
}

TriangleMesh capsule_mesh(double radius, double length, int segments) {
  std::vector<Ring> rings;
  for (int step = 1 - segments / 4; step < segments / 4; ++step) {
    const double angle = 2 * std::numbers::pi * step / segments;
    const double z = radius * std::sin(angle);
    if (step < 0 || (step == 0 && length > 0)) {
      rings.push_back({radius * std::cos(angle), z - length / 2});
    }
    if (step >= 0) rings.push_back({radius * std::cos(angle), z + length / 2});
  }
  return turned_profile(-radius - length / 2, rings, radius + length / 2, segments);
}

TriangleMesh box_mesh(const Vec3& size) {
  TriangleMesh mesh;
  for (int i = 0; i < 8; ++i) {
    const Vec3 corner(i & 1, (i >> 1) & 1, i >> 2);
    mesh.vertices.emplace_back(size.cwiseProduct(corner - Vec3::Constant(0.5)));
  }
  mesh.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                    {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
  return mesh;
}

TriangleMesh hull_mesh(const HullData& hull) {
  TriangleMesh mesh{{}, hull.triangles};
  for (std::size_t i = 0; i < hull.corner_count; ++i)
    mesh.vertices.push_back(to_vec3(hull.points[i]));
  const auto last = static_cast<std::uint32_t>(mesh.vertices.size() - 1);
  if (mesh.triangles.empty()) mesh.triangles.push_back({0, last, last});
  return mesh;
}

TriangleMesh mesh_of(const Convex& shape, int segments) {
  const Point& half = shape.half_size;
  switch (shape.kind) {
    case CoreKind::point:
    case CoreKind::segment:
      return capsule_mesh(shape.rounding, shape.corners[1].z - shape.corners[0].z, segments);
    case CoreKind::triangle: {
      const auto& [a, b, c] = shape.corners;
      return {{to_vec3(a), to_vec3(b), to_vec3(c)}, {{0, 1, 2}}};
    }
    case CoreKind::box:
      return box_mesh(to_vec3(2 * half));
    case CoreKind::column: {
      std::vector<Point> corners(shape.column.vertex_count());
      for (std::size_t i = 0; i < corners.size(); ++i) corners[i] = shape.column.vertex(i);
      return hull_mesh(HullData(std::move(corners)));
    }
    case CoreKind::hull:
      return hull_mesh(*shape.hull);
    case CoreKind::cylinder:
      return turned_profile(-half.z, {{half.x, -half.z}, {half.x, half.z}}, half.z, segments);
    case CoreKind::cone:
      return turned_profile(-half.z, {{half.x, -half.z}}, half.z, segments);
    case CoreKind::ellipsoid:
    case CoreKind::custom:
      break;
  }
  TriangleMesh mesh = capsule_mesh(1, 0, segments);
  if (shape.kind == CoreKind::ellipsoid) {
    for (Vec3& vertex : mesh.vertices) vertex = to_vec3(product(to_point(vertex), half));
    return mesh;
  }
  std::vector<Point> points;
  points.reserve(mesh.vertices.size());
  for (const Vec3& direction : mesh.vertices) points.push_back(shape.support(to_point(direction)));
  return hull_mesh(HullData(std::move(points)));
}

TriangleMesh mesh_of(const HalfSpace& /*shape*/, int /*segments*/) {
  throw Error(ErrorCode::unsupported, "a half-space has no end, so it cannot be tessellated");
}

TriangleMesh mesh_of(const ModelData& model, int /*segments*/) { return model.mesh.published(); }

TriangleMesh mesh_of(const Composite& composite, int segments) {
  return composite.surface(segments);
}

}  // namespace

void append_placed(TriangleMesh& whole, const TriangleMesh& mesh, const Placement& placement) {
  const auto first = static_cast<std::uint32_t>(whole.vertices.size());
  for (const Vec3& vertex : mesh.vertices)
    whole.vertices.push_back(to_vec3(placement.to_world(to_point(vertex))));
  for (const auto& [a, b, c] : mesh.triangles)
    whole.triangles.push_back({first + a, first + b, first + c});
}

TriangleMesh tessellated(const ShapeView& shape, int segments) {
  return shape.visit([&](const auto& kind) { return mesh_of(kind, segments); });
}

}  // namespace detail

TriangleMesh tessellate(ShapeRef shape, int segments) {
  if (segments < 4 || segments > 4096 || segments % 4 != 0) {
    throw Error(ErrorCode::invalid_argument, "the number of segments, " + std::to_string(segments) +
                                                 ", is not a multiple of 4 from 4 to 4096");
  }
  const detail::KeptSubnormals kept;
  return detail::tessellated(shape, segments);
}

TriangleMesh enclosing_surface(const Model& model) {
  using namespace detail;
  const KeptSubnormals kept;
  const Model* solid = model.options().solid ? &model : ModelData::of(model).solid_twin();
  if (solid == nullptr) return {};
  const ModelData& data = ModelData::of(*solid);
  TriangleMesh mesh = data.mesh.published();
  mesh.triangles.clear();
  for (std::uint32_t t = 0; t < data.mesh.triangles.size(); ++t) {
    if (data.seal.is_wall(t)) mesh.triangles.push_back(data.mesh.triangles[t]);
  }
  return mesh;
}

}  // namespace graze
