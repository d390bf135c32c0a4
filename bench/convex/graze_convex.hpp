#pragma once

#include <utility>
#include <vector>

#include "graze/distance.hpp"
#include "harness/records.hpp"

namespace graze::bench {

/// A `Library` for convex/cases.hpp.
class GrazeConvex {
 public:
  using Solid = Shape;
  using Placement = Pose;

  static Shape solid(const StoredSolid& stored) {
    const auto [x, y, z] = stored.sizes;
    switch (stored.type) {
      case SolidType::sphere:
        return Sphere(x);
      case SolidType::capsule:
        return Capsule(x, y);
      case SolidType::box:
        return Box(x, y, z);
      case SolidType::cylinder:
        return Cylinder(x, y);
      case SolidType::cone:
        return Cone(x, y);
      case SolidType::ellipsoid:
        return Ellipsoid(x, y, z);
      case SolidType::hull:
        break;
    }
    std::vector<Vec3> points;
    points.reserve(stored.hull.vertices.size());
    for (const auto& vertex : stored.hull.vertices) points.emplace_back(vertex.data());
    return ConvexHull(std::move(points));
  }

  static Pose placement(const StoredPose& pose) { return Pose(Eigen::Matrix4d(pose.data())); }

  GrazeConvex(const Shape& a, const Shape& b, bool is_signed)
      : a_(a), b_(b), is_signed_(is_signed) {}

  double distance(const Pose& pose_a, const Pose& pose_b) const {
    return (is_signed_ ? signed_distance(a_, pose_a, b_, pose_b)
                       : graze::distance(a_, pose_a, b_, pose_b))
        .distance;
  }

 private:
  Shape a_, b_;
  bool is_signed_;
};

}  // namespace graze::bench
