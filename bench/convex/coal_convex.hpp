#pragma once

#include <coal/distance.h>
#include <coal/shape/convex.h>

#include "convex/peer_solids.hpp"

namespace graze::bench {

/// A `Library` for convex/cases.hpp. It keeps Coal's solver between queries, which is its fastest
/// form.
class CoalConvex {
 public:
  using Solid = std::shared_ptr<coal::CollisionGeometry>;
  using Placement = coal::Transform3s;

  static Solid solid(const StoredSolid& stored) {
    using namespace coal;
    const auto make_hull = [](const auto& points, const auto& triangles) {
      auto faces = std::make_shared<std::vector<Triangle>>();
      for (const auto& [a, b, c] : triangles) faces->emplace_back(a, b, c);
      return std::make_shared<Convex<Triangle>>(points, points->size(), faces, faces->size());
    };
    Solid made = peer_solid<CollisionGeometry, Sphere, Capsule, Box, Cylinder, Cone, Ellipsoid>(
        stored, make_hull);
    made->computeLocalAABB();
    return made;
  }

  static Placement placement(const StoredPose& pose) {
    const Eigen::Matrix4d matrix(pose.data());
    return {matrix.topLeftCorner<3, 3>(), matrix.topRightCorner<3, 1>()};
  }

  CoalConvex(const Solid& a, const Solid& b, bool is_signed)
      : a_(a), b_(b), query_(a.get(), b.get()) {
    request_.enable_signed_distance = is_signed;
  }

  double distance(const Placement& pose_a, const Placement& pose_b) {
    result_.clear();
    return query_(pose_a, pose_b, request_, result_);
  }

 private:
  Solid a_, b_;
  coal::ComputeDistance query_;
  coal::DistanceRequest request_;
  coal::DistanceResult result_;
};

}  // namespace graze::bench
