#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "geometry/triangle_intersection.hpp"
#include "graze/collision.hpp"
#include "hierarchy/overlap_walk.hpp"
#include "mesh/indexed_mesh.hpp"
#include "query/sort_pairs.hpp"

namespace graze::detail {

/// The pair of triangles that the lowest bit of `bits` stands for.
inline TrianglePair first_pair(const LeafHits& hits, PairBits bits) {
  const auto bit = static_cast<unsigned>(std::countr_zero(bits));
  const std::uint32_t triangles[2] = {hits.row_triangles[bit / lane_count],
                                      hits.lane_triangles[bit % lane_count]};
  return {triangles[hits.row_side], triangles[1 - hits.row_side]};
}

inline void add_counts(QueryCounters& counters, const WalkCounts& counts,
                       std::uint64_t exact_tests) {
  counters.box_tests += counts.box_tests;
  counters.triangle_tests += counts.triangle_tests;
  counters.exact_tests += exact_tests;
}

/// Decides the pairs that floats left unsure, on the world-frame vertices.
class ExactJudge {
 public:
  ExactJudge(PlacedMesh a, PlacedMesh b) : a_(a), b_(b) {}

  bool meet(TrianglePair pair) {
    ++tests_;
    return triangles_meet(a_.triangle(pair.a), b_.triangle(pair.b));
  }

  void add_to(QueryCounters& counters, const WalkCounts& counts) const {
    add_counts(counters, counts, tests_);
  }

 private:
  PlacedMesh a_;
  PlacedMesh b_;
  std::uint64_t tests_ = 0;
};

/// Collects every pair that meets.
class PairList final : public HitSink {
 public:
  explicit PairList(ExactJudge& judge) : judge_(judge) {}

  bool take(const LeafHits& hits) override;
  std::vector<TrianglePair> sorted() &&;

 private:
  ExactJudge& judge_;
  std::vector<TrianglePair> pairs_;
};

}  // namespace graze::detail
