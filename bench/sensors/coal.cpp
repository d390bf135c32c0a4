#include <coal/BVH/BVH_model.h>
#include <coal/collision.h>
#include <coal/hfield.h>
#include <coal/octree.h>

#include "convex/coal_convex.hpp"
#include "harness/pose_trial.hpp"
#include "robots/kinematics.hpp"
#include "sensors/cases.hpp"

namespace graze::bench {
namespace {

using Geometry = std::shared_ptr<coal::CollisionGeometry>;

/// It keeps Coal's solver between queries, and spends nothing on bounds or contact points.
class CoalPair {
 public:
  CoalPair(const Geometry& a, const Geometry& b) : a_(a), b_(b), query_(a.get(), b.get()) {
    request_.break_distance = request_.distance_upper_bound = 0;
  }

  bool operator()(const coal::Transform3s& pose_a, const coal::Transform3s& pose_b) {
    result_.clear();
    return query_(pose_a, pose_b, request_, result_) > 0;
  }

 private:
  Geometry a_, b_;
  coal::ComputeCollision query_;
  coal::CollisionRequest request_{coal::NO_REQUEST, 1};
  coal::CollisionResult result_;
};

Geometry octree_of(const StoredSensed& sensed) {
  constexpr int key_of_zero = 1 << 15;
  const auto tree = std::make_shared<octomap::OcTree>(sensed.size);
  for (const auto& [x, y, z, side] : sensed.cubes) {
    for (int i = 0; i < side * side * side; ++i) {
      tree->updateNode(
          octomap::OcTreeKey(key_of_zero + x + i % side, key_of_zero + y + i / side % side,
                             key_of_zero + z + i / side / side),
          true, true);
    }
  }
  tree->updateInnerOccupancy();
  tree->prune();
  return std::make_shared<coal::OcTree>(tree);
}

template <class Volume>
class CoalArm {
 public:
  explicit CoalArm(const Workload& workload)
      : kinematics_(workload.robot),
        pose_(CoalConvex::placement(workload.poses_a.at(0))),
        poses_(workload.robot.parts.size()) {
    const Geometry octree = octree_of(workload.sensed);
    octree->computeLocalAABB();
    for (const StoredPart& part : workload.robot.parts) {
      const StoredMesh& mesh = workload.meshes.at(part.mesh);
      std::vector<coal::Vec3s> vertices;
      std::vector<coal::Triangle> triangles;
      vertices.reserve(mesh.vertices.size());
      triangles.reserve(mesh.triangles.size());
      for (const auto& [x, y, z] : mesh.vertices) vertices.emplace_back(x, y, z);
      for (const auto& [a, b, c] : mesh.triangles) triangles.emplace_back(a, b, c);
      const auto link = std::make_shared<coal::BVHModel<Volume>>();
      link->beginModel();
      link->addSubModel(vertices, triangles);
      link->endModel();
      link->computeLocalAABB();
      pairs_.push_back(part.link == 0 ? nullptr : std::make_unique<CoalPair>(octree, link));
    }
  }

  /// From the hand inwards, which ends sooner.
  bool meets(Values configuration) {
    kinematics_.place_parts(configuration, [&](std::size_t i, const Kinematics::Transform& pose) {
      poses_[i] = {pose.linear(), pose.translation()};
    });
    for (std::size_t i = pairs_.size(); i-- > 0;) {
      if (pairs_[i] && (*pairs_[i])(pose_, poses_[i])) return true;
    }
    return false;
  }

 private:
  Kinematics kinematics_;
  coal::Transform3s pose_;
  std::vector<coal::Transform3s> poses_;
  std::vector<std::unique_ptr<CoalPair>> pairs_;
};

Trial octree_build_trial(const Workload& workload) {
  const auto points = finite_points(workload.sensed);
  Eigen::Matrix<double, Eigen::Dynamic, 3> rows(points.size(), 3);
  for (std::size_t i = 0; i < points.size(); ++i) rows.row(i) = coal::Vec3s(points[i].data());
  return build_trial(workload,
                     [rows, size = workload.sensed.size] { return coal::makeOctree(rows, size); });
}

/// Coal's rows run from the greatest y, and its field ends at a floor.
template <class Volume>
Geometry coal_field(const StoredSensed& sensed) {
  const auto count = static_cast<Eigen::Index>(std::sqrt(sensed.heights.size()));
  const coal::MatrixXs heights =
      Eigen::Map<const coal::MatrixXs>(sensed.heights.data(), count, count)
          .transpose()
          .colwise()
          .reverse();
  Geometry field = std::make_shared<coal::HeightField<Volume>>(sensed.size, sensed.size, heights,
                                                               heights.minCoeff() - 1);
  field->computeLocalAABB();
  return field;
}

/// Coal tests no mesh against a height field, so it gets the same surface as a convex hull.
template <class Volume>
Trial coal_field_trial(const Workload& workload) {
  const auto pair = std::make_shared<CoalPair>(coal_field<Volume>(workload.sensed),
                                               CoalConvex::solid(workload.solids[0]));
  return pose_trial<CoalConvex>(workload,
                                [pair](const auto& a, const auto& b) { return (*pair)(a, b); });
}

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  using Kind = WorkloadKind;
  std::vector<Case> cases{
      {"voxel_build", "Coal", "", Kind::depth_frame, octree_build_trial},
      {"field_intersects", "Coal", "AABB", Kind::height_field, coal_field_trial<coal::AABB>},
      {"field_intersects", "Coal", "OBBRSS", Kind::height_field, coal_field_trial<coal::OBBRSS>},
      {"field_memory", "Coal", "AABB", Kind::height_field, [](const Workload& load) {
         return memory_trial(load.sensed.heights.size(),
                             [&load] { return coal_field<coal::AABB>(load.sensed); });
       }}};
  for (const auto& [measure, kind] : {std::pair("robot_voxels", Kind::robot_and_voxels),
                                      std::pair("robot_cloud", Kind::robot_and_cloud)}) {
    cases.push_back({measure, "Coal", "AABB", kind, arm_trial<CoalArm<coal::AABB>>});
    cases.push_back({measure, "Coal", "OBB", kind, arm_trial<CoalArm<coal::OBB>>});
    cases.push_back({measure, "Coal", "OBBRSS", kind, arm_trial<CoalArm<coal::OBBRSS>>});
  }
  return run_cases(argc, argv, "Coal " COAL_VERSION, cases);
}
