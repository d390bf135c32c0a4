#pragma once

// Walks two trees together to find the triangles that may meet.

#include <array>
#include <cstdint>

#include "tree/relative_frames.hpp"
#include "tree/tree.hpp"

namespace graze::detail {

/// One bit for each pair of triangles of two leaves, at `row * lane_count + lane`.
using PairBits = std::uint64_t;

/// What floats found of the triangles of two leaves. The pairs left out are surely apart.
struct LeafHits {
  const std::uint32_t* row_triangles;
  const std::uint32_t* lane_triangles;
  unsigned row_side;  // 0 if the rows belong to the first tree, 1 if to the second.
  PairBits crossing;
  PairBits unsure;
};

class HitSink {
 public:
  /// Returns whether the walk should stop.
  virtual bool take(const LeafHits& hits) = 0;

 protected:
  ~HitSink() = default;
};

/// The order of a walk. Either one reports every pair unless it is stopped.
enum class WalkOrder {
  likeliest_first,  // Reaches some hit soonest.
  batched,          // Reaches all of them soonest.
};

struct OverlapQuery {
  std::array<const Tree*, 2> trees;
  const std::array<RelativeFrame, 2>& frames;
  WalkOrder order;
  HitSink& sink;
  WalkCounts* counts;  // May be null.
};

/// Returns whether the sink stopped the walk. It allocates nothing.
bool walk_overlaps(const OverlapQuery& query);

}  // namespace graze::detail
