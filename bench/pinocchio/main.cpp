// Pinocchio's `computeCollisions`, for the robots that have only self-collision.

#include <pinocchio/collision/collision.hpp>

#include "coal/coal_api.hpp"
#include "convex/coal_convex.hpp"
#include "distance/peer_meshes.hpp"
#include "harness/program.hpp"
#include "harness/turn.hpp"
#include "robots/cases.hpp"

namespace graze::bench {
namespace {

pinocchio::SE3 motion_of(const StoredPose& pose) {
  return pinocchio::SE3(Eigen::Matrix4d(pose.data()));
}

/// Fixed joints are merged away, as Pinocchio's reader of URDF does. A mimic joint gets a position
/// of its own.
template <class Volume>
class PinocchioCell {
 public:
  explicit PinocchioCell(const Workload& workload) {
    std::vector<Mount> links(1);
    for (const StoredJoint& joint : workload.robot.joints) {
      const Mount origin = links[joint.parent].then(joint.origin);
      links.push_back(joint.motion == StoredJoint::Motion::fixed ? origin
                                                                 : add_joint(origin, joint));
    }
    for (const StoredPart& part : workload.robot.parts) {
      const Mount mount = links[part.link].then(part.pose);
      const CoalConvex::Solid solid =
          part.mesh == StoredPart::no_mesh
              ? CoalConvex::solid(part.solid)
              : peer_mesh<CoalApi, coal::BVHModel<Volume>>(workload.meshes[part.mesh]);
      solid->computeLocalAABB();
      geometry_.addGeometryObject(pinocchio::GeometryObject(std::to_string(geometry_.ngeoms),
                                                            mount.joint, mount.pose, solid));
    }
    for (const auto& [a, b] : workload.robot.part_pairs())
      geometry_.addCollisionPair(pinocchio::CollisionPair(a, b));
    data_ = pinocchio::Data(model_);
    geometry_data_ = pinocchio::GeometryData(geometry_);
    for (coal::CollisionRequest& request : geometry_data_.collisionRequests)
      request = CoalApi::request(1);
    positions_.resize(model_.nq);
  }

  bool is_free(std::size_t /*scene*/, Values values) {
    for (Eigen::Index i = 0; i < positions_.size(); ++i)
      positions_[i] = joints_[i].ratio * values[joints_[i].variable] + joints_[i].offset;
    return !pinocchio::computeCollisions(model_, data_, geometry_, geometry_data_, positions_,
                                         /*stopAtFirstCollision=*/true);
  }

 private:
  struct Mount {
    Mount then(const StoredPose& inner) const { return {joint, pose * motion_of(inner)}; }

    pinocchio::JointIndex joint = 0;
    pinocchio::SE3 pose = pinocchio::SE3::Identity();
  };

  Mount add_joint(const Mount& origin, const StoredJoint& joint) {
    const Eigen::Vector3d axis(joint.axis.data());
    const pinocchio::JointModel model =
        joint.motion == StoredJoint::Motion::slides
            ? pinocchio::JointModel(pinocchio::JointModelPrismaticUnaligned(axis))
            : pinocchio::JointModel(pinocchio::JointModelRevoluteUnaligned(axis));
    joints_.push_back(joint);
    return {model_.addJoint(origin.joint, model, origin.pose, std::to_string(joints_.size()))};
  }

  pinocchio::Model model_;
  pinocchio::Data data_;
  pinocchio::GeometryModel geometry_;
  pinocchio::GeometryData geometry_data_;
  std::vector<StoredJoint> joints_;
  Eigen::VectorXd positions_;
};

}  // namespace
}  // namespace graze::bench

int main(int argc, char** argv) {
  using namespace graze::bench;
  return exit_status_of([&] {
    if (!Turn(argc, argv).entry.name.ends_with("-self")) return 0;
    return run_cases(
        argc, argv, "Pinocchio " PINOCCHIO_VERSION,
        {robot_case("Pinocchio", {robot_setting<PinocchioCell<coal::OBB>>("OBB"),
                                  robot_setting<PinocchioCell<coal::OBBRSS>>("OBBRSS")})});
  });
}
