#pragma once

// Walks two trees once for several poses of the second along a short path. The boxes are swept
// along it, so only leaves are tested pose by pose.

#include <span>

#include "base/function_ref.hpp"
#include "base/placement.hpp"
#include "tree/overlap/overlap_walk.hpp"

namespace graze::detail {

/// Where the trees are known to come close, and a direction from the first to the second that may
/// part their leaves there. It only saves time.
struct NearPlace {
  Point point, normal;
};

/// All of it is in the frame of the first tree's model.
struct PathQuery {
  static constexpr std::size_t most_poses = lane_count;
  static constexpr std::size_t most_places = 4;

  std::span<const Placement> poses;  // At even times, from the end of the path backwards.
  /// Leaves that pass each other slowly skip poses, as long as they go no further than this between
  /// two. None skips the first.
  double spacing;
  std::span<const NearPlace> places;
};

/// Takes the hits at a pose, and returns whether the poses after it in the list no longer matter.
using PathSink = FunctionRef<bool(int, const LeafHits&)>;

/// Both trees have oriented boxes. It allocates nothing.
void walk_path(const Tree& a, const Tree& b, const PathQuery& query, PathSink sink);

}  // namespace graze::detail
