#pragma once

// Input whose boxes a tree cannot part, for the tests and for bench/scaling.

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <vector>

#include "graze/mesh.hpp"

namespace graze::test {

inline TriangleMesh with_repeats(TriangleMesh mesh, std::size_t triangle, std::size_t repeats) {
  const auto corners = mesh.triangles.at(triangle);
  mesh.triangles.insert(mesh.triangles.end(), repeats, corners);
  return mesh;
}

/// Copies of a mesh, each a `step` higher and with each vertex off by up to `shake`. The first
/// `fixed` vertices stay where they are.
inline TriangleMesh stacked(const TriangleMesh& layer, std::uint32_t count, double step,
                            const Vec3& shake, std::uint32_t fixed) {
  std::mt19937_64 engine(count);
  std::uniform_real_distribution<double> share(-1, 1);
  TriangleMesh mesh;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (std::uint32_t k = 0; k < layer.vertices.size(); ++k) {
      const Vec3 offset = shake.cwiseProduct(Vec3{share(engine), share(engine), share(engine)});
      mesh.vertices.push_back(layer.vertices[k]);
      if (k >= fixed) mesh.vertices.back() += offset + Vec3(0, 0, i * step);
    }
    for (const auto& [a, b, c] : layer.triangles)
      mesh.triangles.push_back({first + a, first + b, first + c});
  }
  return mesh;
}

/// Adds a level triangle at `height` that reaches `size` from the z axis.
inline TriangleMesh with_huge_triangle(TriangleMesh mesh, double size, double height) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(),
                       {{-size, -size, height}, {size, -size, height}, {0, size, height}});
  mesh.triangles.push_back({first, first + 1, first + 2});
  return mesh;
}

/// The corners of a regular polygon of radius 1 about the z axis.
inline std::vector<Vec3> polygon_corners(std::uint32_t count, double height = 0) {
  std::vector<Vec3> corners;
  corners.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const double angle = 2 * std::numbers::pi * i / count;
    corners.emplace_back(std::cos(angle), std::sin(angle), height);
  }
  return corners;
}

/// Two such polygons, at the heights -1 and 1.
inline std::vector<Vec3> prism_corners(std::uint32_t sides) {
  std::vector<Vec3> corners = polygon_corners(sides, -1);
  for (const Vec3& corner : polygon_corners(sides, 1)) corners.push_back(corner);
  return corners;
}

/// Triangles from `hub`, the last vertex, to each side of such a polygon.
inline TriangleMesh fan_mesh(std::uint32_t blades, const Vec3& hub) {
  TriangleMesh mesh{polygon_corners(blades), {}};
  mesh.vertices.push_back(hub);
  for (std::uint32_t i = 0; i < blades; ++i)
    mesh.triangles.push_back({blades, i, (i + 1) % blades});
  return mesh;
}

}  // namespace graze::test
