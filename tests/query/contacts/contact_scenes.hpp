#pragma once

// Shapes that rest on each other, and what the tests ask of their contacts.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "samples.hpp"
#include "support/meshes.hpp"

namespace graze::test {

using Named = std::pair<std::string, Shape>;

inline Model solid(const TriangleMesh& mesh) { return Model(mesh, {.solid = true}); }

inline Pose turned(double angle, const Vec3& axis) { return Pose(Eigen::AngleAxisd(angle, axis)); }

inline TriangleMesh inside_out(TriangleMesh mesh) {
  for (auto& triangle : mesh.triangles) std::swap(triangle[0], triangle[1]);
  return mesh;
}

inline void append(TriangleMesh& mesh, const TriangleMesh& more) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), more.vertices.begin(), more.vertices.end());
  for (const auto& [a, b, c] : more.triangles)
    mesh.triangles.push_back({first + a, first + b, first + c});
}

/// The parallelogram from `start` along `u` and `v`, in `2 * cells^2` triangles.
inline TriangleMesh sheet(const Vec3& start, const Vec3& u, const Vec3& v, std::uint32_t cells) {
  TriangleMesh mesh;
  for (std::uint32_t i = 0; i <= cells; ++i) {
    for (std::uint32_t j = 0; j <= cells; ++j) {
      mesh.vertices.emplace_back(start + u * i / cells + v * j / cells);
      const std::uint32_t at = i * (cells + 1) + j;
      if (i == cells || j == cells) continue;
      mesh.triangles.push_back({at, at + cells + 1, at + cells + 2});
      mesh.triangles.push_back({at, at + cells + 2, at + 1});
    }
  }
  return mesh;
}

inline TriangleMesh ground(double size, std::uint32_t cells) {
  return sheet({-size / 2, -size / 2, 0}, {size, 0, 0}, {0, size, 0}, cells);
}

inline std::vector<Named> cubes(double size) {
  const Vec3 sides = Vec3::Constant(size);
  const SupportShape own([=](const Vec3& d) {
    return Vec3(d.unaryExpr([=](double x) { return std::copysign(size / 2, x); }));
  });
  return {{"box", Box(sides)},
          {"hull", ConvexHull(samples::box(sides, 2).vertices)},
          {"support", own},
          {"solid", solid(samples::box(sides))},
          {"inside out", solid(inside_out(samples::box(sides)))},
          {"surface", Model(samples::box(sides))},
          {"fine", solid(samples::box(sides, 32))}};
}

/// Each has its top at z = 0.
inline std::vector<Named> floors(double size) {
  const TriangleMesh slab = transformed(samples::box({6, 6, 1}, 3), size, {0, 0, -size / 2});
  return {{"half-space", HalfSpace(Vec3::UnitZ(), 0)},
          {"hull", ConvexHull(slab.vertices)},
          {"compound", Compound({{Box(6 * size, 6 * size, size), moved_to({0, 0, -size / 2})}})},
          {"slab", solid(slab)},
          {"sheet", Model(ground(6 * size, 1))},
          {"fine", Model(ground(6 * size, 60))}};
}

inline std::size_t patch_count(const std::vector<Contact>& found) {
  return found.empty() ? 0 : found.back().patch + 1;
}

inline double deepest(const std::vector<Contact>& found) {
  return std::ranges::max(found, {}, &Contact::depth).depth;
}

inline std::set<std::uint64_t> ids_of(const std::vector<Contact>& found) {
  std::set<std::uint64_t> ids;
  for (const Contact& contact : found) ids.insert(contact.id);
  return ids;
}

inline void expect_well_formed(const std::vector<Contact>& found, double margin) {
  EXPECT_EQ(ids_of(found).size(), found.size());
  EXPECT_TRUE(std::ranges::is_sorted(found, {}, &Contact::patch));
  std::map<std::uint32_t, int> sizes;
  for (const Contact& contact : found) {
    EXPECT_LE(++sizes[contact.patch], 4);
    EXPECT_NEAR(contact.normal.norm(), 1, 1e-12);
    EXPECT_TRUE(contact.point.allFinite());
    EXPECT_GE(contact.depth, -margin * (1 + 1e-6) - 1e-12);
  }
  EXPECT_EQ(sizes.size(), patch_count(found));
}

/// Turned, moved by `offset` and rounded to floats, as in an STL file. The pose puts it back.
inline std::pair<TriangleMesh, Pose> stored_in_floats(TriangleMesh mesh, double offset,
                                                      Random& random) {
  Pose stored = random.pose(0);
  stored.translation() = offset * random.direction();
  for (Vec3& vertex : mesh.vertices) {
    vertex = stored * vertex;
    for (double& coordinate : vertex) {
      const volatile auto rounded = static_cast<float>(coordinate);
      coordinate = rounded;
    }
  }
  return {mesh, stored.inverse()};
}

}  // namespace graze::test
