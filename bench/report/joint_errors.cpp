#include "report/joint_errors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dynamics/graze_types.hpp"

namespace graze::bench {
namespace {

/// Negative within the limits. `turn` is that of `b` against `a` since the start.
double angle_past_limit(const PileJoint& joint, const Eigen::Matrix3d& turn) {
  const Vec3 axis(joint.axis.data());
  if (joint.type == PileJoint::Type::ball)
    return std::atan2(axis.cross(turn * axis).norm(), axis.dot(turn * axis)) - joint.limit;
  const Vec3 across = axis.unitOrthogonal(), turned = turn * across;
  const double angle = std::atan2(axis.dot(across.cross(turned)), across.dot(turned));
  const double middle = joint.limit / 2;
  return std::abs(std::remainder(angle - middle, 2 * std::numbers::pi)) - middle;
}

}  // namespace

JointErrors joint_errors(const Pile& pile, const Trajectory& trajectory) {
  JointErrors worst;
  for (std::size_t first = 0; first < trajectory.poses.size(); first += pile.bodies.size()) {
    const auto motion_of = [&](std::size_t body) -> Pose {
      if (body == PileJoint::world) return Pose::Identity();
      return graze_pose(trajectory.poses[first + body]) *
             graze_pose(pile.bodies[body].start).inverse();
    };
    for (const PileJoint& joint : pile.joints) {
      const Pose a = motion_of(joint.a), b = motion_of(joint.b);
      const Vec3 anchor(joint.anchor.data());
      worst.gap = std::max(worst.gap, (a * anchor - b * anchor).norm());
      if (!joint.has_limit()) continue;
      const double past = angle_past_limit(joint, a.linear().transpose() * b.linear());
      worst.past_limit = std::max(worst.past_limit, past);
    }
  }
  return worst;
}

}  // namespace graze::bench
