#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "graze/model.hpp"
#include "graze/pose.hpp"

namespace graze {

/// Indices into the caller's triangles.
struct TrianglePair {
  std::uint32_t a, b;

  friend auto operator<=>(const TrianglePair&, const TrianglePair&) = default;
};

/// The work that queries did. A query adds to it, so one object can total many.
struct QueryCounters {
  std::uint64_t box_tests = 0;       ///< A box against a box or a triangle; pairs, not vectors.
  std::uint64_t triangle_tests = 0;  ///< Pairs of triangles.
  std::uint64_t exact_tests = 0;     ///< The pairs of triangles that floats could not decide.
};

/// Whether two shapes share a point; touching counts. The answer is exact for the world-frame
/// vertices. It stops at the first hit and allocates nothing.
bool intersects(const Model& a, const Pose& pose_a, const Model& b, const Pose& pose_b);
bool intersects(const Model& a, const Pose& pose_a, const Model& b, const Pose& pose_b,
                QueryCounters& counters);

/// Every pair of triangles that share a point, once, ordered by `a` and then by `b`.
std::vector<TrianglePair> intersecting_triangles(const Model& a, const Pose& pose_a, const Model& b,
                                                 const Pose& pose_b);
std::vector<TrianglePair> intersecting_triangles(const Model& a, const Pose& pose_a, const Model& b,
                                                 const Pose& pose_b, QueryCounters& counters);

/// `intersects` for each pose, on TBB's threads. Two lists of poses must be equally long.
std::vector<bool> intersects_batch(const Model& a, BatchPoses poses_a, const Model& b,
                                   BatchPoses poses_b);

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
