#include "motion/workloads.hpp"

#include <algorithm>

#include "distance/graze_meshes.hpp"
#include "support/random.hpp"

namespace graze::bench {
namespace {

constexpr std::size_t most_paths = 300;

/// FCL takes seconds for one path between large meshes, so their rows are short.
std::size_t path_count(const Workload& pair) {
  const std::size_t size = pair.meshes.at(0).triangles.size() + pair.meshes.at(1).triangles.size();
  return std::clamp<std::size_t>(600000 / size, 5, most_paths);
}

/// Each path starts clear of `a`, and ends at one of the pair's poses near contact.
Workload paths_to(const Workload& pair, bool turns, test::Random& random) {
  Workload paths{
      WorkloadKind::mesh_motion, pair.name + (turns ? "-turning" : "-sliding"), pair.meshes, {}, {},
      pair.is_in_means};
  const std::vector<Shape> bodies = GrazeMesh::bodies(pair);
  const std::size_t first = turns ? most_paths : 0;
  for (std::size_t i = first; i < first + path_count(pair); ++i) {
    const Pose end = GrazeConvex::placement(pair.poses_a.at(i)).inverse() *
                     GrazeConvex::placement(pair.poses_b.at(i));
    const Vec3 outward = end.translation() + 0.7 * end.translation().norm() * random.direction();
    Pose start = end;
    if (turns) start.rotate(Eigen::AngleAxisd(random.uniform(0, 1.5), random.direction()));
    do {
      start.pretranslate(random.uniform(0.2, 1) * outward);
    } while (intersects(bodies[0], Pose::Identity(), bodies[1], start));
    std::copy_n(start.data(), 16, paths.poses_a.emplace_back().begin());
    std::copy_n(end.data(), 16, paths.poses_b.emplace_back().begin());
  }
  return paths;
}

}  // namespace

std::vector<Workload> motion_workloads(const std::vector<Workload>& others, std::uint64_t seed) {
  test::Random random(seed);
  std::vector<Workload> all;
  for (const Workload& pair : others) {
    if (pair.kind != WorkloadKind::mesh_pair || pair.poses_a.size() < 2 * most_paths) continue;
    for (const bool turns : {false, true}) all.push_back(paths_to(pair, turns, random));
  }
  return all;
}

}  // namespace graze::bench
