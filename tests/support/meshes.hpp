#pragma once

// Meshes and poses that are hard on a collision test, and what the tests need to judge them.

#include <cmath>
#include <ostream>
#include <vector>

#include "graze/graze.hpp"
#include "support/cgal_oracle.hpp"
#include "support/poses.hpp"
#include "support/random.hpp"

namespace graze::test {

inline const Pose origin = Pose::Identity();

inline Model solid_of(const TriangleMesh& mesh) { return Model(mesh, {.solid = true}); }

inline ModelOptions with_boxes(BoxType type) {
  ModelOptions options;
  options.box_type = type;
  return options;
}

inline TriangleMesh soup_of(const std::vector<Corners>& triangles) {
  TriangleMesh mesh;
  for (const Corners& corners : triangles) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    for (const Corner& p : corners) mesh.vertices.emplace_back(p[0], p[1], p[2]);
    mesh.triangles.push_back({first, first + 1, first + 2});
  }
  return mesh;
}

inline TriangleMesh transformed(TriangleMesh mesh, double scale, const Vec3& shift = Vec3::Zero()) {
  for (Vec3& vertex : mesh.vertices) vertex = scale * vertex + shift;
  return mesh;
}

/// By the formula that defines Graze's answers, written out afresh.
inline std::vector<Corners> world_triangles(const TriangleMesh& mesh, const Pose& pose) {
  const double* m = pose.data();
  std::vector<Corners> triangles(mesh.triangles.size());
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    for (int corner = 0; corner < 3; ++corner) {
      const double* v = mesh.vertices[mesh.triangles[t][corner]].data();
      for (int i = 0; i < 3; ++i)
        triangles[t][corner][i] = ((m[i] * v[0] + m[4 + i] * v[1]) + m[8 + i] * v[2]) + m[12 + i];
    }
  }
  return triangles;
}

/// A rotation whose entries were rounded to floats, and stretched to near the accepted limit.
inline Pose barely_a_rotation(Pose pose, Random& random) {
  for (int i = 0; i < 9; ++i)
    pose(i / 3, i % 3) = static_cast<float>(pose(i / 3, i % 3) + random.uniform(-2e-6, 2e-6));
  return pose;
}

/// Corners on a small lattice, so that many are shared, in line or in one plane. Some triangles
/// are collapsed, and some coordinates are one ulp off.
inline std::vector<Corners> degenerate_triangles(Random& random, int count, double scale,
                                                 double shift) {
  const int reach = random.integer(1, 3);
  const bool is_flat = random.integer(0, 2) == 0;
  const bool is_nudged = random.integer(0, 1) == 0;
  std::vector<Corners> triangles(count);
  for (Corners& corners : triangles) {
    for (Corner& p : corners) {
      for (double& x : p) x = random.integer(-reach, reach);
      if (is_flat) p[2] = p[0] - p[1];
    }
    const int collapse = random.integer(0, 9);
    if (collapse == 0) corners[0] = corners[1] = corners[2];
    if (collapse == 1) corners[random.integer(0, 1)] = corners[2];
    for (int i = 0; i < 3 && collapse == 2; ++i)
      corners[1][i] = (corners[0][i] + corners[2][i]) / 2;
    for (Corner& p : corners) {
      for (double& x : p) {
        x = x * scale + shift;
        if (is_nudged && random.integer(0, 8) == 0)
          x = std::nextafter(x, random.uniform(-1, 1) * 1e300);
      }
    }
  }
  return triangles;
}

/// Whether a `Model` refuses it for its size, as it does a point that was nudged by subnormals.
inline bool is_too_small(const TriangleMesh& mesh) {
  Eigen::AlignedBox3d bounds;
  for (const Vec3& vertex : mesh.vertices) bounds.extend(vertex);
  return bounds.sizes().maxCoeff() > 0 && bounds.sizes().maxCoeff() < min_size;
}

/// Every pair for which `meet` holds, in order.
template <class Meet>
std::vector<TrianglePair> pairs_by_brute_force(const std::vector<Corners>& a,
                                               const std::vector<Corners>& b, const Meet& meet) {
  std::vector<TrianglePair> pairs;
  for (std::uint32_t i = 0; i < a.size(); ++i) {
    for (std::uint32_t j = 0; j < b.size(); ++j) {
      if (meet(a[i], b[j])) pairs.push_back({i, j});
    }
  }
  return pairs;
}

}  // namespace graze::test

namespace graze {

inline std::ostream& operator<<(std::ostream& out, const TrianglePair& pair) {
  return out << pair.a << "-" << pair.b;
}

}  // namespace graze
