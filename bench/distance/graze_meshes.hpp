#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "convex/graze_convex.hpp"
#include "distance/cases.hpp"
#include "graze/collision.hpp"

namespace graze::bench {

inline Shape graze_mesh(const StoredMesh& stored) {
  TriangleMesh mesh{{}, stored.triangles};
  for (const auto& vertex : stored.vertices) mesh.vertices.emplace_back(vertex.data());
  return Model(std::move(mesh));
}

inline double reach_of(const StoredMesh& mesh) {
  double reach = 0;
  for (const auto& [x, y, z] : mesh.vertices) reach = std::max(reach, std::hypot(x, y, z));
  return reach;
}

/// The gap that one shape keeps as it circles another, as a share of the smaller one's radius.
inline constexpr double path_gap = 0.05;

using GrazeMesh = MeshContender<GrazeConvex, graze_mesh>;

struct GrazeCollider {
  bool operator()(const Pose& pose_a, const Pose& pose_b) const {
    return intersects(a, pose_a, b, pose_b);
  }

  Shape a, b;
};

/// The answer is whether the meshes are apart just beyond their depth.
inline Trial depth_trial(const Workload& workload) {
  const std::vector<Shape> pair = GrazeMesh::bodies(workload);
  const auto depth = [pair](const Pose& pose_a, const Pose& pose_b) {
    return signed_distance(pair.at(0), pose_a, pair.at(1), pose_b);
  };
  const auto parts_them = [pair, size = reach_of(workload.meshes.at(0))](
                              const Pose& pose_a, Pose pose_b, const Separation& found) {
    pose_b.translation() += (1e-8 * size - found.distance) * found.normal;
    return !intersects(pair.at(0), pose_a, pair.at(1), pose_b);
  };
  return median_trial<GrazeConvex>(with_first_poses(workload, workload.poses_a.size() / 2), depth,
                                   parts_them);
}

inline void add_graze_distance_cases(std::vector<Case>& cases) {
  cases.push_back({"mesh_depth", "Graze", "", WorkloadKind::mesh_overlaps, depth_trial});
  const std::vector<Setting> distance{{"", GrazeMesh::distance}};
  add_mesh_distance_cases(cases, "Graze",
                          {distance, distance, {{"", GrazeMesh::intersects<GrazeCollider>}}});
}

}  // namespace graze::bench
