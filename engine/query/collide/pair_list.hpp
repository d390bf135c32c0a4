#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/sort_pairs.hpp"
#include "geometry/triangle_intersection.hpp"
#include "graze/collision.hpp"
#include "mesh/indexed_mesh.hpp"
#include "query/counters.hpp"
#include "tree/overlap/overlap_walk.hpp"
#include "tree/overlap/sorting_network.hpp"

namespace graze::detail {

/// The pair of triangles that the lowest bit of `bits` stands for, or bit 0 if there is none.
inline TrianglePair first_pair(const LeafHits& hits, PairBits bits) {
  const auto bit = static_cast<unsigned>(std::countr_zero(bits)) % (lane_count * lane_count);
  const std::uint32_t row = hits.row_triangles[bit / lane_count];
  const std::uint32_t lane = hits.lane_triangles[bit % lane_count];
  const std::uint32_t swap = (row ^ lane) & (0U - hits.row_side);
  return {row ^ swap, lane ^ swap};
}

/// Decides the pairs that floats left unsure, on the world-frame vertices.
class ExactJudge {
 public:
  ExactJudge(PlacedMesh a, PlacedMesh b) : a_(a), b_(b) {}

  bool meet(TrianglePair pair) {
    ++tests_;
    return triangles_meet(a_.triangle(pair.a), b_.triangle(pair.b));
  }

  /// Starts to fetch what a later test of the pair reads first.
  void expect(TrianglePair pair) const {
    __builtin_prefetch(&a_.mesh.triangles[pair.a]);
    __builtin_prefetch(&b_.mesh.triangles[pair.b]);
  }

  /// Appends those of `pairs` that meet.
  void keep_meeting(std::span<const TrianglePair> pairs, std::vector<TrianglePair>& meeting);

  void add_to(QueryCounters& counters, const WalkCounts& counts) const {
    add_counts(counters, counts, tests_);
  }

 private:
  PlacedMesh a_;
  PlacedMesh b_;
  std::uint64_t tests_ = 0;
};

/// Stops at the first pair that meets.
class AnyMeeting final : public HitSink {
 public:
  explicit AnyMeeting(ExactJudge& judge) : judge_(judge) {}

  bool take(const LeafHits& hits) override {
    if (hits.crossing != 0) found = first_pair(hits, hits.crossing);
    for (PairBits bits = hits.unsure; !found && bits != 0; bits &= bits - 1) {
      if (const TrianglePair pair = first_pair(hits, bits); judge_.meet(pair)) found = pair;
    }
    return found.has_value();
  }

  std::optional<TrianglePair> found;

 private:
  ExactJudge& judge_;
};

/// Collects every pair that meets.
class PairList final : public HitSink {
 public:
  explicit PairList(ExactJudge& judge) : judge_(judge) {}

  bool take(const LeafHits& hits) override;

  /// The judge's count is complete only after this.
  std::vector<TrianglePair> sorted() &&;

 private:
  void settle();
  void keep_crossing();

  ExactJudge& judge_;
  std::vector<TrianglePair> pairs_;
  // As `pair_key`s. Most answers fit in here, and their vector is then allocated once.
  std::array<std::uint64_t, most_network_keys> crossing_;
  std::size_t crossing_count_ = 0;
  std::array<TrianglePair, 32> unsure_;
  std::size_t unsure_count_ = 0;
};

}  // namespace graze::detail
