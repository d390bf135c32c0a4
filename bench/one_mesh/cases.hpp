#pragma once

// The measures on one mesh, written once for all libraries. Each class is built from a `StoredMesh`
// and any settings.
//   Caster     distance(StoredRay)     to the first hit, or 0 for a miss
//   Scanner    also takes its rays;    cast(), and then distance(i)
//   Finder     distance(StoredPoint)   to the closest point
//   Crosser    find(), and then answer()     the pairs of triangles that meet

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "harness/suite.hpp"

namespace graze::bench {

/// In floats, so that every library reads the same bits.
using StoredPoint = std::array<float, 3>;

/// The direction is a unit vector.
struct StoredRay {
  StoredPoint origin, direction;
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

inline StoredPoint unit_vector(double x, double y, double z) {
  const double length = std::hypot(x, y, z);
  return {static_cast<float>(x / length), static_cast<float>(y / length),
          static_cast<float>(z / length)};
}

inline StoredPoint any_direction(std::mt19937_64& engine) {
  std::normal_distribution<double> normal;
  const std::array way{normal(engine), normal(engine), normal(engine)};
  return unit_vector(way[0], way[1], way[2]);
}

/// Each comes from its own direction, 2 away, at its own point of the mesh's bounding box.
inline std::vector<StoredRay> rays_at(const StoredMesh& mesh) {
  std::array<std::uniform_real_distribution<double>, 3> within;
  for (int i = 0; i < 3; ++i) {
    const auto [low, high] = std::ranges::minmax(mesh.vertices, {}, [i](auto v) { return v[i]; });
    within[i] = std::uniform_real_distribution(low[i], high[i]);
  }
  std::mt19937_64 engine(mesh.triangles.size());
  std::vector<StoredRay> rays(10'000);
  for (StoredRay& ray : rays) {
    ray.direction = any_direction(engine);
    for (int i = 0; i < 3; ++i) ray.origin[i] = within[i](engine) - 2 * ray.direction[i];
  }
  return rays;
}

/// 320 x 240 pixels, row by row, from 2 away and 36 degrees wide.
inline std::vector<StoredRay> camera_rays() {
  const StoredPoint ahead = unit_vector(2, 3, 6), right = unit_vector(3, -6, 2),
                    up = unit_vector(6, 2, -3);
  std::vector<StoredRay> rays;
  for (int row = -120; row < 120; ++row) {
    for (int column = -160; column < 160; ++column) {
      const auto along = [&](int i) { return ahead[i] + (column * right[i] + row * up[i]) / 500; };
      rays.push_back({{-2 * ahead[0], -2 * ahead[1], -2 * ahead[2]},
                      unit_vector(along(0), along(1), along(2))});
    }
  }
  return rays;
}

/// 64 rings of 1,024 beams, 45 degrees high, from near the middle of the mesh.
inline std::vector<StoredRay> lidar_rays() {
  std::vector<StoredRay> rays;
  for (int ring = 0; ring < 64; ++ring) {
    for (int beam = 0; beam < 1024; ++beam) {
      const double turn = std::numbers::pi * beam / 512, rise = (ring - 31.5) / 80;
      rays.push_back(
          {{0.02F, 0.03F, 0.01F}, unit_vector(std::cos(turn), std::sin(turn), std::tan(rise))});
    }
  }
  return rays;
}

/// Each is up to 0.01 from a point of a triangle.
inline std::vector<StoredPoint> points_near(const StoredMesh& mesh) {
  std::mt19937_64 engine(mesh.triangles.size());
  std::uniform_real_distribution<double> share;
  std::vector<StoredPoint> points(10'000);
  for (StoredPoint& point : points) {
    const auto [a, b, c] = mesh.triangles[engine() % mesh.triangles.size()];
    const auto [s, t] = std::minmax({share(engine), share(engine)});
    const double gap = 0.01 * share(engine);
    point = any_direction(engine);
    for (int i = 0; i < 3; ++i) {
      point[i] = gap * point[i] + s * mesh.vertices[a][i] + (t - s) * mesh.vertices[b][i] +
                 (1 - t) * mesh.vertices[c][i];
    }
  }
  return points;
}

/// Each is from 2 to 4 from the middle.
inline std::vector<StoredPoint> points_far(const StoredMesh& mesh) {
  std::mt19937_64 engine(mesh.triangles.size());
  std::uniform_real_distribution<float> radius(2, 4);
  std::vector<StoredPoint> points(10'000);
  for (StoredPoint& point : points) {
    const float length = radius(engine);
    point = any_direction(engine);
    for (float& coordinate : point) coordinate *= length;
  }
  return points;
}

/// One call for each of the queries that `draw` gives.
template <class Prober, auto draw, auto... settings>
Trial probe_trial(const Workload& workload) {
  const StoredMesh mesh = in_unit_floats(workload.meshes.at(0));
  const auto prober = std::make_shared<const Prober>(mesh, settings...);
  const auto queries = draw(mesh);
  const auto answers = std::make_shared<std::vector<Answer>>(queries.size());
  const auto pass = [=] {
    for (std::size_t i = 0; i < queries.size(); ++i) (*answers)[i] = {prober->distance(queries[i])};
  };
  return {queries.size(), pass, [answers] { return *answers; }, {}};
}

template <class Scanner, auto draw, auto... settings>
Trial scan_trial(const Workload& workload) {
  const std::vector<StoredRay> rays = draw();
  const auto scanner =
      std::make_shared<Scanner>(in_unit_floats(workload.meshes.at(0)), rays, settings...);
  const auto answers = [scanner, count = rays.size()] {
    std::vector<Answer> all(count);
    for (std::size_t i = 0; i < count; ++i) all[i] = {scanner->distance(i)};
    return all;
  };
  return {rays.size(), [scanner] { scanner->cast(); }, answers, {}};
}

template <class Crosser>
Trial crossing_trial(const Workload& workload) {
  const auto crosser = std::make_shared<Crosser>(workload.meshes.at(0));
  return {workload.meshes[0].triangles.size(),
          [crosser] { crosser->find(); },
          [crosser] { return std::vector{crosser->answer()}; },
          {}};
}

/// The cases of one library in one setting.
struct OneMeshCases {
  void add(const char* measure, Trial (*prepare)(const Workload&)) const {
    for (const WorkloadKind kind : {WorkloadKind::mesh, WorkloadKind::large_mesh})
      cases.push_back({measure, contender, setting, kind, prepare});
  }

  template <class Scanner, auto... settings>
  void add_scans() const {
    add("rays_camera", scan_trial<Scanner, camera_rays, settings...>);
    add("rays_lidar", scan_trial<Scanner, lidar_rays, settings...>);
  }

  template <class Finder>
  void add_points() const {
    add("closest_near", probe_trial<Finder, points_near>);
    add("closest_far", probe_trial<Finder, points_far>);
  }

  std::vector<Case>& cases;
  std::string contender, setting;
};

}  // namespace graze::bench
