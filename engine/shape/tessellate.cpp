#include "graze/tessellate.hpp"

#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "graze/error.hpp"

namespace graze {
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

TriangleMesh hull_mesh(const ConvexHull& hull) {
  TriangleMesh mesh{hull.vertices(), hull.triangles()};
  const auto last = static_cast<std::uint32_t>(mesh.vertices.size() - 1);
  if (mesh.triangles.empty()) mesh.triangles.push_back({0, last, last});
  return mesh;
}

TriangleMesh compound_mesh(const Compound& compound, int segments) {
  TriangleMesh whole;
  for (const Compound::Part& part : compound.parts()) {
    const TriangleMesh mesh = tessellate(part.shape, segments);
    const auto first = static_cast<std::uint32_t>(whole.vertices.size());
    for (const Vec3& vertex : mesh.vertices) whole.vertices.emplace_back(part.pose * vertex);
    for (const auto& [a, b, c] : mesh.triangles) {
      whole.triangles.push_back({first + a, first + b, first + c});
    }
  }
  return whole;
}

}  // namespace

TriangleMesh tessellate(ShapeRef shape, int segments) {
  if (segments < 4 || segments > 4096 || segments % 4 != 0) {
    throw Error(ErrorCode::invalid_argument, "the number of segments, " + std::to_string(segments) +
                                                 ", is not a multiple of 4 from 4 to 4096");
  }
  if (const auto* model = shape.get_if<Model>()) return model->mesh();
  if (const auto* box = shape.get_if<Box>()) return box_mesh(box->size());
  if (const auto* hull = shape.get_if<ConvexHull>()) return hull_mesh(*hull);
  if (const auto* compound = shape.get_if<Compound>()) return compound_mesh(*compound, segments);
  if (const auto* ball = shape.get_if<Sphere>()) return capsule_mesh(ball->radius(), 0, segments);
  if (const auto* capsule = shape.get_if<Capsule>()) {
    return capsule_mesh(capsule->radius(), capsule->length(), segments);
  }
  if (const auto* cylinder = shape.get_if<Cylinder>()) {
    const double top = cylinder->length() / 2;
    return turned_profile(-top, {{cylinder->radius(), -top}, {cylinder->radius(), top}}, top,
                          segments);
  }
  if (const auto* cone = shape.get_if<Cone>()) {
    const double top = cone->length() / 2;
    return turned_profile(-top, {{cone->radius(), -top}}, top, segments);
  }
  TriangleMesh mesh = capsule_mesh(1, 0, segments);
  if (const auto* ellipsoid = shape.get_if<Ellipsoid>()) {
    for (Vec3& vertex : mesh.vertices) vertex = vertex.cwiseProduct(ellipsoid->radii());
    return mesh;
  }
  if (const auto* custom = shape.get_if<SupportShape>()) {
    for (Vec3& vertex : mesh.vertices) vertex = custom->support(vertex);
    return hull_mesh(ConvexHull(std::move(mesh.vertices)));
  }
  throw Error(ErrorCode::unsupported, "a half-space has no end, so it cannot be tessellated");
}

}  // namespace graze
