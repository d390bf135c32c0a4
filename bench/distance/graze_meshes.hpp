#pragma once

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

using GrazeMesh = MeshContender<GrazeConvex, graze_mesh>;

struct GrazeCollider {
  bool operator()(const Pose& pose_a, const Pose& pose_b) const {
    return intersects(a, pose_a, b, pose_b);
  }

  Shape a, b;
};

struct CachedDistance {
  double operator()(const Pose& pose_a, const Pose& pose_b) {
    return distance(a, pose_a, b, pose_b, cache).distance;
  }

  Shape a, b;
  QueryCache cache{};
};

inline Trial cached_distance_trial(const Workload& workload) {
  const std::vector<Shape> pair = GrazeMesh::bodies(workload);
  return pose_trial<GrazeConvex>(workload, CachedDistance{pair.at(0), pair.at(1)});
}

inline void add_graze_distance_cases(std::vector<Case>& cases) {
  const std::vector<Setting> distance{{"", GrazeMesh::distance}};
  add_mesh_distance_cases(cases, "Graze",
                          {distance, distance, {{"", GrazeMesh::intersects<GrazeCollider>}}});
  for (const auto& [measure, kind] : {std::pair{"mesh_cache", WorkloadKind::mesh_path},
                                      std::pair{"hull_cache", WorkloadKind::hull_path}}) {
    cases.push_back({measure, "with cache", "", kind, cached_distance_trial});
    cases.push_back({measure, "without", "", kind, GrazeMesh::distance});
  }
}

}  // namespace graze::bench
