#include "query/batch.hpp"

#include <string>

#include "base/public_types.hpp"
#include "graze/collision.hpp"
#include "graze/distance.hpp"
#include "graze/error.hpp"

namespace graze {
namespace {

std::size_t batch_size(const BatchPoses& poses_a, const BatchPoses& poses_b) {
  if (poses_a.is_single()) return poses_b.size();
  if (poses_b.is_single() || poses_a.size() == poses_b.size()) return poses_a.size();
  throw Error(ErrorCode::invalid_argument, "poses_a has " + std::to_string(poses_a.size()) +
                                               " poses but poses_b has " +
                                               std::to_string(poses_b.size()));
}

/// The results of `query(pose_a, pose_b)`, in order.
template <class Result, class Query>
std::vector<Result> run_batch(const BatchPoses& poses_a, const BatchPoses& poses_b,
                              const Query& query) {
  const auto check = [](const BatchPoses& poses, const std::string& list, std::size_t i) {
    detail::checked_placement(poses[i], poses.is_single() ? list : detail::element_name(list, i));
  };
  return detail::run_queries<Result>(
      batch_size(poses_a, poses_b), [&](std::size_t i) { return query(poses_a[i], poses_b[i]); },
      [&](std::size_t i) {
        check(poses_a, "poses_a", i);
        check(poses_b, "poses_b", i);
      });
}

}  // namespace

std::vector<bool> intersects_batch(ShapeRef a, BatchPoses poses_a, ShapeRef b, BatchPoses poses_b) {
  return run_batch<bool>(poses_a, poses_b, [&](const Pose& pose_a, const Pose& pose_b) {
    return intersects(a, pose_a, b, pose_b);
  });
}

std::vector<std::vector<TrianglePair>> intersecting_triangles_batch(const Model& a,
                                                                    BatchPoses poses_a,
                                                                    const Model& b,
                                                                    BatchPoses poses_b) {
  return run_batch<std::vector<TrianglePair>>(poses_a, poses_b,
                                              [&](const Pose& pose_a, const Pose& pose_b) {
                                                return intersecting_triangles(a, pose_a, b, pose_b);
                                              });
}

std::vector<Separation> distance_batch(ShapeRef a, BatchPoses poses_a, ShapeRef b,
                                       BatchPoses poses_b, const DistanceOptions& options) {
  return run_batch<Separation>(poses_a, poses_b, [&](const Pose& pose_a, const Pose& pose_b) {
    return distance(a, pose_a, b, pose_b, options);
  });
}

std::vector<bool> within_distance_batch(ShapeRef a, BatchPoses poses_a, ShapeRef b,
                                        BatchPoses poses_b, double limit) {
  return run_batch<bool>(poses_a, poses_b, [&](const Pose& pose_a, const Pose& pose_b) {
    return within_distance(a, pose_a, b, pose_b, limit);
  });
}

std::vector<Separation> signed_distance_batch(ShapeRef a, BatchPoses poses_a, ShapeRef b,
                                              BatchPoses poses_b, const DepthOptions& options) {
  return run_batch<Separation>(poses_a, poses_b, [&](const Pose& pose_a, const Pose& pose_b) {
    return signed_distance(a, pose_a, b, pose_b, options);
  });
}

}  // namespace graze
