#pragma once

// A pile's parts as Graze's own types.

#include <utility>

#include "dynamics/engine.hpp"
#include "graze/model.hpp"

namespace graze::bench {

inline Model solid_model(const StoredMesh& stored) {
  TriangleMesh mesh{{}, stored.triangles};
  for (const auto& vertex : stored.vertices) mesh.vertices.emplace_back(vertex.data());
  return Model(std::move(mesh), {.solid = true});
}

inline Pose pose_of_ring(const RingState& ring) {
  const auto [w, x, y, z] = ring.quaternion;
  return Eigen::Translation3d(Vec3(ring.position.data())) *
         Eigen::Quaterniond(w, x, y, z).normalized();
}

inline RingState state_of(const Pose& pose, double speed = 0) {
  const Vec3 position = pose.translation();
  const Eigen::Quaterniond turn(pose.linear());
  return {
      {position.x(), position.y(), position.z()}, {turn.w(), turn.x(), turn.y(), turn.z()}, speed};
}

}  // namespace graze::bench
