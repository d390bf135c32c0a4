#pragma once

// Forward kinematics for the libraries that have none, with the fixed joints merged away.

#include <Eigen/Geometry>
#include <vector>

#include "robots/cases.hpp"

namespace graze::bench {

class Kinematics {
 public:
  using Transform = Eigen::Isometry3d;

  explicit Kinematics(const StoredRobot& robot) : frames_(1, Transform::Identity()) {
    std::vector<Mount> links(1);
    for (const StoredJoint& joint : robot.joints) {
      const Mount origin = links[joint.parent].then(joint.origin);
      if (joint.motion == StoredJoint::Motion::fixed) {
        links.push_back(origin);
        continue;
      }
      links.push_back({frames_.size()});
      moves_.push_back({origin, joint});
      frames_.push_back(Transform::Identity());
    }
    for (const StoredPart& part : robot.parts) parts_.push_back(links[part.link].then(part.pose));
  }

  /// Calls `place(part, pose)` for each part.
  template <class Place>
  void place_parts(Values configuration, const Place& place) {
    for (std::size_t i = 0; i < moves_.size(); ++i) {
      const auto& [origin, joint] = moves_[i];
      const double position = joint.ratio * configuration[joint.variable] + joint.offset;
      const Eigen::Vector3d axis(joint.axis.data());
      Transform& frame = frames_[i + 1] = frames_[origin.frame] * origin.pose;
      if (joint.motion == StoredJoint::Motion::slides) {
        frame.translate(position * axis);
      } else {
        frame.rotate(Eigen::AngleAxisd(position, axis));
      }
    }
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const Mount& part = parts_[i];
      place(i, part.is_plain ? frames_[part.frame] : frames_[part.frame] * part.pose);
    }
  }

 private:
  struct Mount {
    Mount then(const StoredPose& inner) const {
      const Transform both = pose * Transform(Eigen::Matrix4d(inner.data()));
      return {frame, both, both.matrix().isIdentity(0)};
    }

    std::size_t frame = 0;
    Transform pose = Transform::Identity();
    bool is_plain = true;
  };
  struct Move {
    Mount origin;
    StoredJoint joint;
  };

  std::vector<Move> moves_;
  std::vector<Mount> parts_;
  std::vector<Transform> frames_;
};

}  // namespace graze::bench
