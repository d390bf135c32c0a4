#pragma once

#include <coal/BVH/BVH_model.h>
#include <coal/collision.h>

namespace graze::bench {

/// An `Api` for `FclFamily`.
struct CoalApi {
  using Triangle = coal::Triangle;
  using Placement = coal::Transform3s;
  using Request = coal::CollisionRequest;
  using Outcome = coal::CollisionResult;

  static Placement placement(const Eigen::Matrix4d& matrix) {
    return {matrix.topLeftCorner<3, 3>(), matrix.topRightCorner<3, 1>()};
  }

  static Request request(std::size_t most_pairs) {
    Request request(coal::NO_REQUEST, most_pairs);
    // By default Coal descends into boxes up to 0.001 apart, and finishes each pair's distance, for
    // a lower bound that these queries do not use.
    request.break_distance = 0;
    request.distance_upper_bound = 0;
    return request;
  }

  static void collide(const coal::CollisionGeometry* a, const Placement& pose_a,
                      const coal::CollisionGeometry* b, const Placement& pose_b,
                      const Request& request, Outcome& outcome) {
    coal::collide(a, pose_a, b, pose_b, request, outcome);
  }
};

}  // namespace graze::bench
