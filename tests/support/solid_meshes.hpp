#pragma once

// Meshes and loops that the tests of solids and rays share.

#include <gtest/gtest.h>

#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "base/public_types.hpp"
#include "graze/model.hpp"
#include "graze/version.hpp"
#include "samples.hpp"
#include "support/meshes.hpp"
#include "support/vector_targets.hpp"

namespace graze::test {

inline TriangleMesh cube_mesh(double side, const Vec3& center = Vec3::Zero(), int divisions = 1) {
  TriangleMesh mesh = samples::box(Vec3::Ones(), divisions);
  for (Vec3& vertex : mesh.vertices) vertex = side * vertex + center;
  return mesh;
}

inline TriangleMesh together(TriangleMesh a, const TriangleMesh& b) {
  const auto first = static_cast<std::uint32_t>(a.vertices.size());
  a.vertices.insert(a.vertices.end(), b.vertices.begin(), b.vertices.end());
  for (const auto& [i, j, k] : b.triangles)
    a.triangles.push_back({first + i, first + j, first + k});
  return a;
}

/// Turns over every `step`th triangle from `first` on.
inline TriangleMesh turned_over(TriangleMesh mesh, std::size_t first = 0, std::size_t step = 1) {
  for (std::size_t i = first; i < mesh.triangles.size(); i += step)
    std::swap(mesh.triangles[i][0], mesh.triangles[i][1]);
  return mesh;
}

inline Vec3 world_vertex(const Pose& pose, const Vec3& vertex) {
  return detail::to_vec3(
      detail::checked_placement(pose, "pose").to_world(detail::to_point(vertex)));
}

/// Those of the processor. For one that the library lacks, it runs the next best.
inline std::vector<std::int64_t> targets() {
  std::vector<std::int64_t> all;
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1)
    all.push_back(left);
  return all;
}

/// Calls `body(model)` with each box type on each instruction set that this machine runs.
template <class Body>
void for_each_tree_and_target(const TriangleMesh& mesh, bool solid, const Body& body) {
  const std::array models{Model(mesh, {.solid = solid}),
                          Model(mesh, {.solid = solid, .box_type = BoxType::aabb})};
  std::set<std::string_view> seen;
  for (const std::int64_t target : targets()) {
    hwy::SetSupportedTargetsForTest(target);
    if (!seen.insert(vector_target()).second) continue;
    SCOPED_TRACE(vector_target());
    for (const Model& model : models) body(model);
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_TRUE(seen.contains(vector_target()));
}

}  // namespace graze::test
