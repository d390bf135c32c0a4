#pragma once

#include <fcl/narrowphase/distance.h>

#include <utility>

#include "convex/peer_solids.hpp"

namespace graze::bench {

/// A `Library` for convex/cases.hpp, with one of FCL's two solvers.
template <fcl::GJKSolverType solver>
class FclConvex {
 public:
  using Solid = std::shared_ptr<fcl::CollisionGeometryd>;
  using Placement = fcl::Transform3d;

  static Solid solid(const StoredSolid& stored) {
    using namespace fcl;
    const auto make_hull = [](const auto& points, const auto& triangles) {
      auto faces = std::make_shared<std::vector<int>>();
      for (const auto& corners : triangles) {
        faces->push_back(3);
        faces->insert(faces->end(), corners.begin(), corners.end());
      }
      return std::make_shared<Convexd>(points, triangles.size(), faces);
    };
    return peer_solid<CollisionGeometryd, Sphered, Capsuled, Boxd, Cylinderd, Coned, Ellipsoidd>(
        stored, make_hull);
  }

  static Placement placement(const StoredPose& pose) {
    return Placement(Eigen::Matrix4d(pose.data()));
  }

  FclConvex(Solid a, Solid b, bool is_signed) : a_(std::move(a)), b_(std::move(b)) {
    request_.enable_nearest_points = true;
    request_.enable_signed_distance = is_signed;
    request_.gjk_solver_type = solver;
  }

  double distance(const Placement& pose_a, const Placement& pose_b) {
    result_.clear();
    try {
      return fcl::distance(a_.get(), pose_a, b_.get(), pose_b, request_, result_);
    } catch (const std::logic_error&) {
      // Its EPA gives up on some ordinary poses. That shows in the report as a wrong answer.
      return 0;
    }
  }

 private:
  Solid a_, b_;
  fcl::DistanceRequestd request_;
  fcl::DistanceResultd result_;
};

}  // namespace graze::bench
