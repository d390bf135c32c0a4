#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "graze/model.hpp"
#include "graze/pose.hpp"
#include "graze/query.hpp"
#include "graze/shape.hpp"

namespace graze {

/// Indices into the caller's triangles.
struct TrianglePair {
  std::uint32_t a, b;  ///< Of the first mesh, and of the second.

  /// By `a`, and then by `b`.
  // NOLINTNEXTLINE(modernize-use-nullptr): the check misreads the defaulted comparison.
  friend auto operator<=>(const TrianglePair&, const TrianglePair&) = default;
};

/// Whether two shapes share a point; touching counts. For meshes, boxes and hulls the answer is
/// exact for the world-frame vertices. It stops at the first hit and allocates nothing.
bool intersects(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b);
bool intersects(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b, QueryCache& cache);
bool intersects(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                QueryCounters& counters);

/// Every pair of triangles that share a point, once, ordered by `a` and then by `b`.
std::vector<TrianglePair> intersecting_triangles(const Model& a, const Pose& pose_a, const Model& b,
                                                 const Pose& pose_b);
std::vector<TrianglePair> intersecting_triangles(const Model& a, const Pose& pose_a, const Model& b,
                                                 const Pose& pose_b, QueryCounters& counters);

/// `intersects` for each pose, on TBB's threads. Two lists of poses must be equally long.
std::vector<bool> intersects_batch(ShapeRef a, BatchPoses poses_a, ShapeRef b, BatchPoses poses_b);

/// `intersecting_triangles` for each pose, on TBB's threads.
std::vector<std::vector<TrianglePair>> intersecting_triangles_batch(const Model& a,
                                                                    BatchPoses poses_a,
                                                                    const Model& b,
                                                                    BatchPoses poses_b);

/// The pairs `a < b` of a model's triangles that meet anywhere but in a corner or an edge that
/// both have, in order. Corners are compared by position, and a repeated triangle counts.
std::vector<TrianglePair> self_intersections(const Model& model);

/// The number of `self_intersections`, or `cap` as soon as that many are found.
std::size_t count_self_intersections(const Model& model, std::size_t cap);

}  // namespace graze
