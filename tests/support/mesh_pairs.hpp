#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "samples.hpp"
#include "support/meshes.hpp"

namespace graze::test {

struct PosedMeshes {
  std::string name;
  TriangleMesh a, b;
  Pose pose_a, pose_b;
};

/// Long thin triangles in all directions, which share no vertex.
inline TriangleMesh sliver_soup(Random& random, int count) {
  TriangleMesh mesh;
  for (std::uint32_t i = 0; std::ssize(mesh.triangles) < count; i += 3) {
    const Vec3 start = random.point(1);
    const Vec3 end = start + random.point(0.7);
    mesh.vertices.insert(mesh.vertices.end(),
                         {start, end, end + random.point(std::pow(10, random.uniform(-9, -1)))});
    mesh.triangles.push_back({i, i + 1, i + 2});
  }
  return mesh;
}

/// Pairs of small meshes up to `spread` apart: at scales from 1e-7 to 1e7, far from either origin,
/// and under rotations that are only float-accurate.
inline std::vector<PosedMeshes> posed_meshes(std::uint64_t seed, int rounds, double spread) {
  Random random(seed);
  const std::vector<TriangleMesh> meshes{samples::knot(1, 40, 4), samples::box({1.5, 1, 0.7}),
                                         sliver_soup(random, 150), samples::sphere(0.8, 6),
                                         samples::box({1, 1, 1}, 5)};
  constexpr double scales[] = {1, 1e-7, 1e7};
  std::vector<PosedMeshes> cases;
  for (int round = 0; round < rounds; ++round) {
    const double scale = scales[round % 3];
    const Vec3 mesh_shift = round % 4 == 1 ? random.point(1e6 * scale) : Vec3::Zero();
    const Pose world = random.pose(round % 4 == 2 ? 1e6 * scale : scale);
    const double ratio = round % 7 == 3 ? 0.1 : 1;
    PosedMeshes posed{"round " + std::to_string(round),
                      transformed(meshes[round % 5], scale, mesh_shift),
                      transformed(meshes[round / 5 % 5], scale * ratio),
                      world * moved_to(-mesh_shift), world * random.pose(spread * scale)};
    if (round % 4 == 3) {
      posed.pose_a = barely_a_rotation(posed.pose_a, random);
      posed.pose_b = barely_a_rotation(posed.pose_b, random);
    }
    cases.push_back(posed);
  }
  return cases;
}

}  // namespace graze::test
