#include "distance/workloads.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "distance/graze_meshes.hpp"
#include "support/random.hpp"
#include "workloads/poses.hpp"

namespace graze::bench {
namespace {

constexpr int poses_in_a_row = 2000;
constexpr int mesh_path_count = 4;

void add_poses(Workload& workload, const Pose& pose_a, const Pose& pose_a_b) {
  const Pose pose_b = pose_a * pose_a_b;
  std::copy_n(pose_a.data(), 16, workload.poses_a.emplace_back().begin());
  std::copy_n(pose_b.data(), 16, workload.poses_b.emplace_back().begin());
}

/// `b` tumbles as it circles `a`, and steers in or out to keep a small gap.
Workload path_around(WorkloadKind kind, const std::string& name, const Workload& pair,
                     test::Random& random) {
  const bool is_slow = kind == WorkloadKind::slow_mesh_path;
  Workload path{kind, name + (is_slow ? "-slow" : "-path"), pair.meshes, {}, {}};
  path.solids = pair.solids;
  const std::vector<Shape> bodies = GrazeMesh::bodies(pair);
  const auto radius = [&](std::size_t i) {
    return reach_of(pair.meshes.empty() ? pair.solids[i].hull : pair.meshes[i]);
  };
  const double wanted_gap = path_gap * std::min(radius(0), radius(1));
  const double turn_in_a_step = is_slow ? 0.001 : 0.01;
  constexpr int steps_to_settle = 200;

  const Pose pose_a = random.pose(radius(0));
  const Vec3 tumble_axis = random.direction(), orbit_axis = random.direction();
  double reach = radius(0) + radius(1);
  for (int step = -steps_to_settle; step < poses_in_a_row; ++step) {
    // The two periods share no multiple, so no pose comes twice.
    const double angle = turn_in_a_step * step;
    const Vec3 direction =
        Eigen::AngleAxisd(angle / std::sqrt(5.0), orbit_axis) * orbit_axis.unitOrthogonal();
    const Pose pose_a_b(Eigen::Translation3d(reach * direction) *
                        Eigen::AngleAxisd(angle, tumble_axis));
    if (step >= 0) add_poses(path, pose_a, pose_a_b);
    const double gap = distance(bodies[0], Pose::Identity(), bodies[1], pose_a_b).distance;
    reach = std::max(0.0, reach + 0.3 * (wanted_gap - gap));
  }
  return path;
}

}  // namespace

Workload primitive_workload(std::size_t turn, const std::string& name, const StoredMesh& mesh,
                            std::uint64_t seed) {
  struct Primitive {
    std::string name;
    StoredSolid solid;
    double radius;
  };
  const std::array<Primitive, primitive_count> primitives{
      {{"sphere", {SolidType::sphere, {0.25}}, 0.25},
       {"capsule", {SolidType::capsule, {0.12, 0.6}}, 0.42},
       {"box", {SolidType::box, {0.5, 0.35, 0.25}}, std::hypot(0.5, 0.35, 0.25) / 2}}};
  const Primitive& primitive = primitives[turn % primitive_count];
  Workload workload{WorkloadKind::mesh_and_primitive, name + "-" + primitive.name, {mesh}, {}, {}};
  workload.solids = {primitive.solid};
  const Shape model = graze_mesh(mesh), shape = GrazeConvex::solid(primitive.solid);
  test::Random random(seed);
  for (const Pose& pose_a_b : poses_near_contact({model, 1}, {shape, primitive.radius},
                                                 poses_in_a_row, random.integer(0, 1 << 30))) {
    add_poses(workload, random.pose(1), pose_a_b);
  }
  return workload;
}

std::vector<Workload> overlap_workloads(const std::vector<Workload>& others) {
  std::vector<Workload> workloads;
  for (const Workload& pair : others) {
    if (pair.kind != WorkloadKind::mesh_pair) continue;
    const std::vector<Shape> bodies = GrazeMesh::bodies(pair);
    Workload sorted{
        WorkloadKind::mesh_overlaps, pair.name + "-overlap", pair.meshes, {}, {}, pair.is_in_means};
    for (const bool meet : {true, false}) {
      for (std::size_t i = 0; i < pair.poses_a.size(); ++i) {
        if (intersects(bodies[0], GrazeConvex::placement(pair.poses_a[i]), bodies[1],
                       GrazeConvex::placement(pair.poses_b[i])) != meet)
          continue;
        sorted.poses_a.push_back(pair.poses_a[i]);
        sorted.poses_b.push_back(pair.poses_b[i]);
      }
      if (sorted.poses_a.empty()) break;
    }
    if (!sorted.poses_a.empty()) workloads.push_back(std::move(sorted));
  }
  return workloads;
}

std::vector<Workload> path_workloads(const std::vector<Workload>& others, std::uint64_t seed) {
  test::Random random(seed);
  std::vector<Workload> paths;
  int mesh_paths = 0;
  for (const Workload& pair : others) {
    if (pair.kind == WorkloadKind::mesh_pair && mesh_paths++ < mesh_path_count) {
      paths.push_back(path_around(WorkloadKind::mesh_path, pair.name, pair, random));
    } else if (pair.kind == WorkloadKind::hulls_apart) {
      const std::string name = pair.name.substr(0, pair.name.find('-'));
      paths.push_back(path_around(WorkloadKind::hull_path, name, pair, random));
    }
  }
  for (const Workload& pair : others) {
    // Shapes that are nested, or left out of the means, are cases for other measures.
    if (pair.kind == WorkloadKind::mesh_pair && pair.is_in_means && pair.distance_poses == 0) {
      paths.push_back(path_around(WorkloadKind::slow_mesh_path, pair.name, pair, random));
    } else if (pair.kind == WorkloadKind::large_mesh) {
      const Workload twice{pair.kind, pair.name, {pair.meshes.at(0), pair.meshes.at(0)}, {}, {}};
      paths.push_back(path_around(WorkloadKind::slow_mesh_path, pair.name, twice, random));
    }
  }
  return paths;
}

}  // namespace graze::bench
