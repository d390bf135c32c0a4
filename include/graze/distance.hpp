#pragma once

// How far apart two shapes are. Each query takes any two shapes, and throws `Error` for a bad pose.

#include <cstdint>
#include <limits>
#include <vector>

#include "graze/pose.hpp"
#include "graze/query.hpp"
#include "graze/shape.hpp"

namespace graze {

/// In the world frame. `point_b - point_a` is `distance * normal`.
struct Separation {
  double distance = 0;                  ///< Negative only from `signed_distance`.
  Vec3 point_a = Vec3::Zero();          ///< On `a`.
  Vec3 point_b = Vec3::Zero();          ///< On `b`.
  Vec3 normal = Vec3::UnitZ();          ///< A unit vector: moving `b` along it parts the shapes.
  std::uint32_t triangle_a = no_index;  ///< The triangle that `point_a` lies on, in a mesh.
  std::uint32_t triangle_b = no_index;  ///< The triangle of `b` at its point, in a mesh.
  std::uint32_t part_a = no_index;      ///< The part that `point_a` lies on: see `no_index`.
  std::uint32_t part_b = no_index;      ///< The part of `b` at its point: see `no_index`.
};

/// Both are lengths, and neither may be negative.
struct DistanceOptions {
  /// For shapes further apart than this, the search ends early: the distance is then infinite,
  /// and the other fields keep their defaults.
  double cutoff = std::numeric_limits<double>::infinity();
  /// The distance may exceed the least by this much. It is still 0 only if the shapes meet.
  double allowed_error = 0;
};

/// How long `signed_distance` searches.
struct DepthOptions {
  /// How many places are tried for a shorter way out of a concave overlap. More take longer, and
  /// never give a greater depth. Any number gives a move that works, even 0.
  std::uint32_t starts = 128;
};

/// The least distance, and two points that far apart. For shapes that meet it is 0, both points
/// are one that they share, and the normal means nothing.
Separation distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                    const DistanceOptions& options = {});
Separation distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                    QueryCache& cache, const DistanceOptions& options = {});
Separation distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                    QueryCounters& counters, const DistanceOptions& options = {});

/// Whether the distance is at most `limit`, which may not be negative. It stops as soon as it
/// knows.
bool within_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b, double limit);
bool within_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b, double limit,
                     QueryCache& cache);

/// `distance` for shapes that are apart. For shapes that overlap, minus the length of a move of
/// `b`, along `normal`, after which they at most touch, with `point_b` then at `point_a`. That move
/// is the shortest for convex solids, and otherwise the shortest found: see docs/depth.md. Where no
/// move parts the shapes, as with two crossing half-spaces, the distance is minus infinity.
Separation signed_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                           const DepthOptions& options = {});
Separation signed_distance(ShapeRef a, const Pose& pose_a, ShapeRef b, const Pose& pose_b,
                           QueryCache& cache, const DepthOptions& options = {});

/// `distance` for each pose, on TBB's threads. Two lists of poses must be equally long.
std::vector<Separation> distance_batch(ShapeRef a, BatchPoses poses_a, ShapeRef b,
                                       BatchPoses poses_b, const DistanceOptions& options = {});
/// `within_distance` for each pose, on TBB's threads.
std::vector<bool> within_distance_batch(ShapeRef a, BatchPoses poses_a, ShapeRef b,
                                        BatchPoses poses_b, double limit);
/// `signed_distance` for each pose, on TBB's threads.
std::vector<Separation> signed_distance_batch(ShapeRef a, BatchPoses poses_a, ShapeRef b,
                                              BatchPoses poses_b, const DepthOptions& options = {});

}  // namespace graze
