#include "motion/workloads.hpp"

#include <string>

#include "distance/graze_meshes.hpp"
#include "support/random.hpp"
#include "workloads/stored.hpp"

namespace graze::bench {
namespace {

constexpr std::size_t path_count = 300;

enum class Path { sliding, turning, passing };

/// Each path starts clear of `a`, and ends at one of the pair's poses near contact. One that passes
/// comes from the side instead, and goes on beyond that pose.
Workload paths_to(const Workload& pair, Path path, const std::string& name, test::Random& random) {
  Workload paths{WorkloadKind::mesh_motion, pair.name + "-" + name, pair.meshes, {}, {},
                 pair.is_in_means};
  const std::vector<Shape> bodies = GrazeMesh::bodies(pair);
  const std::size_t first = static_cast<std::size_t>(path) * path_count;
  for (std::size_t i = first; i < first + path_count; ++i) {
    Pose end = GrazeConvex::placement(pair.poses_a.at(i)).inverse() *
               GrazeConvex::placement(pair.poses_b.at(i));
    const Vec3 place = end.translation();
    const Vec3 back = place.norm() * (path == Path::passing
                                          ? place.cross(random.direction()).normalized()
                                          : Vec3(place.normalized() + 0.7 * random.direction()));
    Pose start = end;
    if (path == Path::turning)
      start.rotate(Eigen::AngleAxisd(random.uniform(0, 1.5), random.direction()));
    do {
      start.pretranslate(random.uniform(0.2, 1) * back);
    } while (intersects(bodies[0], Pose::Identity(), bodies[1], start));
    if (path == Path::passing) end.pretranslate(-random.uniform(0.2, 1) * back);
    paths.poses_a.push_back(stored(start));
    paths.poses_b.push_back(stored(end));
  }
  return paths;
}

}  // namespace

std::vector<Workload> motion_workloads(const std::vector<Workload>& others, std::uint64_t seed) {
  test::Random random(seed);
  std::vector<Workload> all;
  for (const Workload& pair : others) {
    if (pair.kind != WorkloadKind::mesh_pair || pair.poses_a.size() < 3 * path_count) continue;
    all.push_back(paths_to(pair, Path::sliding, "sliding", random));
    all.push_back(paths_to(pair, Path::turning, "turning", random));
    all.push_back(paths_to(pair, Path::passing, "passing", random));
  }
  return all;
}

}  // namespace graze::bench
