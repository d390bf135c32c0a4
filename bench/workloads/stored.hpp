#pragma once

#include <algorithm>
#include <stdexcept>

#include "graze/mesh.hpp"
#include "graze/shape.hpp"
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

inline StoredSolid stored_primitive(const Shape& shape) {
  if (const auto* sphere = shape.get_if<Sphere>()) return {SolidType::sphere, {sphere->radius()}};
  if (const auto* capsule = shape.get_if<Capsule>())
    return {SolidType::capsule, {capsule->radius(), capsule->length()}};
  if (const auto* box = shape.get_if<Box>())
    return {SolidType::box, {box->size().x(), box->size().y(), box->size().z()}};
  if (const auto* cylinder = shape.get_if<Cylinder>())
    return {SolidType::cylinder, {cylinder->radius(), cylinder->length()}};
  throw std::runtime_error("a shape is no sphere, capsule, box or cylinder");
}

}  // namespace graze::bench
