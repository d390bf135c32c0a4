#pragma once

// The measure on rays, written once for all libraries. A `Caster` is built from a `StoredMesh` and
// any settings, and its `distance(StoredRay)` is that of the first hit, or 0 for a miss.

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <random>
#include <vector>

#include "harness/suite.hpp"

namespace graze::bench {

/// In floats, so that every library reads the same bits. The direction is a unit vector.
struct StoredRay {
  std::array<float, 3> origin, direction;
};

/// Scales the mesh to a radius of 1, and rounds it to floats.
inline StoredMesh in_unit_floats(StoredMesh mesh) {
  double radius = 0;
  for (const auto& [x, y, z] : mesh.vertices) radius = std::max(radius, std::hypot(x, y, z));
  for (auto& vertex : mesh.vertices) {
    for (double& coordinate : vertex) coordinate = static_cast<float>(coordinate / radius);
  }
  return mesh;
}

/// Each comes from its own direction, 2 away, at its own point of the mesh's bounding box.
inline std::vector<StoredRay> rays_at(const StoredMesh& mesh) {
  std::array<std::uniform_real_distribution<double>, 3> within;
  for (int i = 0; i < 3; ++i) {
    const auto [low, high] = std::ranges::minmax(mesh.vertices, {}, [i](auto v) { return v[i]; });
    within[i] = std::uniform_real_distribution(low[i], high[i]);
  }
  std::mt19937_64 engine(mesh.triangles.size());
  std::normal_distribution<double> normal;
  std::vector<StoredRay> rays(10'000);
  for (StoredRay& ray : rays) {
    const std::array way{normal(engine), normal(engine), normal(engine)};
    for (int i = 0; i < 3; ++i) {
      ray.direction[i] = way[i] / std::hypot(way[0], way[1], way[2]);
      ray.origin[i] = within[i](engine) - 2 * ray.direction[i];
    }
  }
  return rays;
}

template <class Caster, auto... settings>
Trial ray_trial(const Workload& workload) {
  const StoredMesh mesh = in_unit_floats(workload.meshes.at(0));
  const auto caster = std::make_shared<const Caster>(mesh, settings...);
  const std::vector<StoredRay> rays = rays_at(mesh);
  const auto answers = std::make_shared<std::vector<Answer>>(rays.size());
  const auto pass = [=] {
    for (std::size_t i = 0; i < rays.size(); ++i) (*answers)[i] = {caster->distance(rays[i])};
  };
  return {rays.size(), pass, [answers] { return *answers; }, {}};
}

}  // namespace graze::bench
