#pragma once

// Where two placed meshes cross. These places are for people, and carry rounding errors.

#include <span>
#include <vector>

#include "common/json.hpp"
#include "common/mesh_file.hpp"
#include "graze/collision.hpp"

namespace graze::cli {

/// Two models at their poses. The models must outlive it. Every pair given to it must meet.
struct Crossing {
  /// The corners of what a pair's triangles share, in the world frame: a point, a segment or a
  /// polygon, in which corners may repeat. It is never empty.
  std::vector<Vec3> outline(const TrianglePair& pair) const;

  /// Whether a pair's triangles lie in one plane, to within what rounding to floats may tilt them.
  bool is_flush(const TrianglePair& pair) const;

  /// The bounds of the pairs' outlines.
  Bounds region(std::span<const TrianglePair> pairs) const;

  /// The pairs' outlines as segments, for `points_item` in the viewer. A point is a segment of no
  /// length. `bounds` is a box around them.
  Json curve_json(std::span<const TrianglePair> pairs, const Bounds& bounds) const;

  const Model& a;
  StoredPose pose_a;
  const Model& b;
  StoredPose pose_b;
};

}  // namespace graze::cli
