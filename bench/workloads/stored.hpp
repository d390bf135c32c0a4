#pragma once

#include <algorithm>

#include "graze/mesh.hpp"
#include "harness/records.hpp"

namespace graze::bench {

inline StoredMesh stored(const TriangleMesh& mesh) {
  StoredMesh result{{}, mesh.triangles};
  for (const Vec3& v : mesh.vertices) result.vertices.push_back({v.x(), v.y(), v.z()});
  return result;
}

inline StoredPose stored(const Pose& pose) {
  StoredPose result{};
  std::copy_n(pose.data(), result.size(), result.begin());
  return result;
}

}  // namespace graze::bench
