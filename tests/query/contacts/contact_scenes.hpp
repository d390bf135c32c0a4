#pragma once

// Shapes that rest on each other, and what the tests ask of their contacts.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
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

inline std::vector<Named> assorted_shapes() {
  return {
      {"ball", Sphere(0.6)},
      {"box", Box(1, 0.6, 1.4)},
      {"capsule", Capsule(0.3, 1)},
      {"cylinder", Cylinder(0.4, 1.2)},
      {"cone", Cone(0.6, 1.2)},
      {"ellipsoid", Ellipsoid(0.4, 0.7, 0.9)},
      {"hull", ConvexHull(samples::knot(0.8, 24, 5).vertices)},
      {"compound", Compound({{Sphere(0.4), moved_to({0.5, 0, 0})}, {Box(1, 0.3, 0.3), origin}})},
      {"ring", solid(samples::torus(0.7, 0.15, 32, 12))},
      {"knot", Model(samples::knot())},
      {"gear", solid(samples::gear())},
      {"sheet", Model(ground(2, 4))}};
}

/// Brings `b` in along a random line, until it is `gap` from `a` or as far past the first touch.
inline Pose approached(const Shape& a, const Shape& b, double gap, Random& random) {
  Pose pose = random.pose(0);
  pose.translation() = 4 * random.direction();
  const Separation nearest = distance(a, origin, b, pose);
  pose.translation() -= (nearest.distance - 0.05) * nearest.normal;
  const Separation nearer = distance(a, origin, b, pose);
  pose.translation() -= (nearer.distance - gap) * nearer.normal;
  return pose;
}

/// Each contact is at its own corner of the unit cube, and pushes along an axis.
inline void expect_corners(const std::vector<Contact>& found, const Pose& cube, double depth) {
  std::set<std::array<int, 4>> seen;
  for (const Contact& contact : found) {
    const Vec3 local = cube.inverse() * contact.point;
    int axis = 0;
    EXPECT_NEAR(contact.normal.maxCoeff(&axis), 1, 1e-6);
    EXPECT_NEAR(contact.depth, depth, 2e-5);
    EXPECT_LT((local.cwiseAbs() - Vec3::Constant(0.5)).norm(), 2 * std::abs(depth) + 1e-4);
    seen.insert({axis, local.x() > 0, local.y() > 0, local.z() > 0});
  }
  EXPECT_EQ(seen.size(), found.size());
}

}  // namespace graze::test
