#pragma once

// Parts for the clash tests, and ways to judge them.

#include <numbers>

#include "graze/graze.hpp"
#include "support/solid_meshes.hpp"

namespace graze::test {

inline const Pose unmoved = Pose::Identity();

inline TriangleMesh placed(TriangleMesh mesh, const Pose& pose) {
  for (Vec3& vertex : mesh.vertices) vertex = pose * vertex;
  return mesh;
}

inline TriangleMesh slab(const Vec3& size, const Vec3& center = Vec3::Zero(), int divisions = 1) {
  return placed(samples::box(size, divisions), moved_to(center));
}

inline TriangleMesh sheet(double side, double z) {
  const double h = side / 2;
  return {{{-h, -h, z}, {h, -h, z}, {h, h, z}, {-h, h, z}}, {{0, 1, 2}, {0, 2, 3}}};
}

inline Model part_of(const TriangleMesh& mesh) {
  return Model(mesh, {.solid = summarize(mesh).has_inside});
}

/// As `graze clash` reads it from a float file.
inline Model saved_part(TriangleMesh mesh) {
  for (Vec3& vertex : mesh.vertices) {
    for (double& x : vertex) {
      // GCC 12 drops a round trip through floats when it vectorises one.
      const volatile auto rounded = static_cast<float>(x);
      x = rounded;
    }
  }
  return part_of(mesh);
}

/// A tube of `segments` sides, or with a bore of 0 a shaft.
inline TriangleMesh tube(double radius, double bore, double length, std::uint32_t segments,
                         std::uint32_t bands) {
  std::vector<std::array<double, 2>> profile;
  for (std::uint32_t i = 0; i <= bands; ++i) profile.push_back({radius, 1.0 * i / bands - 0.5});
  profile.push_back({bore, 0.5});
  profile.push_back({bore, -0.5});
  TriangleMesh mesh;
  const auto at = [&](std::uint32_t i, std::uint32_t j) {
    return static_cast<std::uint32_t>(i % profile.size() * segments + j % segments);
  };
  for (std::uint32_t i = 0; i < profile.size(); ++i) {
    for (std::uint32_t j = 0; j < segments; ++j) {
      const double angle = 2 * std::numbers::pi * j / segments;
      const auto [r, z] = profile[i];
      mesh.vertices.emplace_back(r * std::cos(angle), r * std::sin(angle), z * length);
      mesh.triangles.push_back({at(i, j), at(i, j + 1), at(i + 1, j + 1)});
      mesh.triangles.push_back({at(i, j), at(i + 1, j + 1), at(i + 1, j)});
    }
  }
  return mesh;
}

/// Checks both orders, and returns one.
inline std::optional<Clash> judged(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                                   const ClashOptions& options = {}) {
  auto clash = check_clash(a, pose_a, b, pose_b, options);
  const auto other = check_clash(b, pose_b, a, pose_a, options);
  EXPECT_EQ(clash.has_value(), other.has_value());
  if (clash && other) {
    EXPECT_EQ(clash->verdict, other->verdict);
    EXPECT_EQ(clash->a_is_inner != other->a_is_inner, clash->verdict == Verdict::contained);
  }
  return clash;
}

inline std::optional<Verdict> verdict_of(const std::optional<Clash>& clash) {
  return clash ? std::optional(clash->verdict) : std::nullopt;
}

/// How deep `a` reaches into a box at the origin, by bisection on the exact `intersects`.
inline double reach_into_box(ShapeRef a, const Pose& pose, const Vec3& size) {
  double low = 0, high = size.minCoeff() / 2;
  for (int i = 0; i < 40; ++i) {
    const double depth = (low + high) / 2;
    (intersects(a, pose, Box(size - Vec3::Constant(2 * depth)), unmoved) ? low : high) = depth;
  }
  return low;
}

}  // namespace graze::test
