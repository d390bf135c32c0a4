#pragma once

// A pile's parts as Graze's own types.

#include <utility>
#include <vector>

#include "convex/graze_convex.hpp"
#include "graze/model.hpp"
#include "harness/records.hpp"

namespace graze::bench {

inline Shape graze_shape(const PileShape& stored) {
  if (stored.form == PileShape::Form::primitive) return GrazeConvex::solid(stored.primitive);
  if (stored.form == PileShape::Form::half_space)
    return HalfSpace(Vec3(stored.normal.data()), stored.offset);
  TriangleMesh mesh{{}, stored.mesh.triangles};
  for (const auto& vertex : stored.mesh.vertices) mesh.vertices.emplace_back(vertex.data());
  return Model(std::move(mesh), {.solid = stored.is_solid});
}

inline std::vector<Shape> graze_shapes(const Pile& pile) {
  std::vector<Shape> shapes;
  shapes.reserve(pile.shapes.size());
  for (const PileShape& shape : pile.shapes) shapes.push_back(graze_shape(shape));
  return shapes;
}

inline Pose graze_pose(const BodyPose& pose) {
  const auto [w, x, y, z] = pose.quaternion;
  return Eigen::Translation3d(Vec3(pose.position.data())) *
         Eigen::Quaterniond(w, x, y, z).normalized();
}

inline BodyPose body_pose(const Pose& pose) {
  const Vec3 position = pose.translation();
  const Eigen::Quaterniond turn(pose.linear());
  return {{position.x(), position.y(), position.z()}, {turn.w(), turn.x(), turn.y(), turn.z()}};
}

}  // namespace graze::bench
