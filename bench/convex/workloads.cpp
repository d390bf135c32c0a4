#include "convex/workloads.hpp"

#include <algorithm>
#include <string>

#include "convex/graze_convex.hpp"
#include "support/random.hpp"

namespace graze::bench {
namespace {

constexpr int convex_pose_count = 2000;
// How far `b` stops short of first contact, or goes past it. The shapes' radii are about 1.
constexpr double widest_gap = 1, deepest_push = 0.25;

struct NamedSolid {
  std::string name;
  StoredSolid solid;
};

/// Every point on an ellipsoid is a corner of the hull.
StoredSolid random_hull(int corners, test::Random& random) {
  std::vector<Vec3> points(corners);
  for (Vec3& point : points) point = random.direction().cwiseProduct(Vec3(1, 0.8, 0.6));
  const ConvexHull hull(points);
  StoredSolid stored{SolidType::hull, {}, {{}, hull.triangles()}};
  for (const Vec3& v : hull.vertices()) stored.hull.vertices.push_back({v.x(), v.y(), v.z()});
  return stored;
}

/// `b` takes a random rotation, and comes in from a random direction.
Workload approaches(WorkloadKind kind, const std::string& name, const StoredSolid& a,
                    const StoredSolid& b, test::Random& random) {
  const bool overlap =
      kind == WorkloadKind::hulls_overlapping || kind == WorkloadKind::primitives_overlapping;
  const Shape shape_a = GrazeConvex::solid(a), shape_b = GrazeConvex::solid(b);
  Workload workload{kind, name + (overlap ? "-overlapping" : "-apart"), {}, {}, {}};
  workload.solids = {a, b};
  for (int i = 0; i < convex_pose_count; ++i) {
    const Pose pose_a = random.pose(1), turn = random.pose(0);
    const Vec3 direction = random.direction();
    const auto pose_b = [&](double reach) {
      return Eigen::Translation3d(pose_a.translation() + reach * direction) * turn;
    };
    double meeting = 0, clear = 4;
    while (clear - meeting > 1e-4) {
      const double middle = (meeting + clear) / 2;
      (within_distance(shape_a, pose_a, shape_b, pose_b(middle), 0) ? meeting : clear) = middle;
    }
    const double fraction = random.uniform(0, 1);
    const Pose stop =
        pose_b(overlap ? meeting - fraction * deepest_push : clear + fraction * widest_gap);
    std::copy_n(pose_a.data(), 16, workload.poses_a.emplace_back().begin());
    std::copy_n(stop.data(), 16, workload.poses_b.emplace_back().begin());
  }
  return workload;
}

}  // namespace

std::vector<Workload> convex_workloads(std::uint64_t seed) {
  using enum WorkloadKind;
  test::Random random(seed);
  std::vector<Workload> workloads;
  for (const int corners : {32, 256, 2048}) {
    const StoredSolid a = random_hull(corners, random), b = random_hull(corners, random);
    for (const WorkloadKind kind : {hulls_apart, hulls_overlapping}) {
      workloads.push_back(approaches(kind, "hulls" + std::to_string(corners), a, b, random));
    }
  }
  const std::vector<NamedSolid> primitives{{"sphere", {SolidType::sphere, {0.6}}},
                                           {"capsule", {SolidType::capsule, {0.4, 1.2}}},
                                           {"box", {SolidType::box, {1.4, 1, 0.8}}},
                                           {"cylinder", {SolidType::cylinder, {0.5, 1.4}}},
                                           {"cone", {SolidType::cone, {0.6, 1.4}}},
                                           {"ellipsoid", {SolidType::ellipsoid, {0.9, 0.6, 0.4}}}};
  for (auto a = primitives.begin(); a != primitives.end(); ++a) {
    for (auto b = a; b != primitives.end(); ++b) {
      for (const WorkloadKind kind : {primitives_apart, primitives_overlapping}) {
        workloads.push_back(approaches(kind, a->name + "-" + b->name, a->solid, b->solid, random));
      }
    }
  }
  return workloads;
}

}  // namespace graze::bench
