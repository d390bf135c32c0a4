#include "query/mesh_overlap.hpp"

#include <limits>

#include "geometry/placement.hpp"
#include "graze/collision.hpp"
#include "query/model_data.hpp"
#include "query/pair_list.hpp"

namespace graze {
namespace detail {
namespace {

class AnyMeeting final : public HitSink {
 public:
  explicit AnyMeeting(ExactJudge& judge) : judge_(judge) {}

  bool take(const LeafHits& hits) override {
    if (hits.crossing != 0) return true;
    for (PairBits bits = hits.unsure; bits != 0; bits &= bits - 1) {
      if (judge_.meet(first_pair(hits, bits))) return true;
    }
    return false;
  }

 private:
  ExactJudge& judge_;
};

bool walk(const PlacedModel& a, const PlacedModel& b, WalkOrder order, HitSink& sink,
          WalkCounts* counts, const std::array<RelativeFrame, 2>* frames = nullptr) {
  const Tree& tree_a = a.data.tree;
  const Tree& tree_b = b.data.tree;
  if (world_bounds_apart(tree_a.frame, a.placement, tree_b.frame, b.placement)) return false;
  return walk_overlaps({{&tree_a, &tree_b},
                        frames != nullptr ? *frames : frames_between(a, b),
                        order,
                        sink,
                        counts});
}

std::vector<TrianglePair> all_pairs(const Model& model_a, const Pose& pose_a, const Model& model_b,
                                    const Pose& pose_b, QueryCounters* counters) {
  const Placement place_a = checked_placement(pose_a, "pose_a");
  const Placement place_b = checked_placement(pose_b, "pose_b");
  return meeting_triangles({ModelData::of(model_a), place_a}, {ModelData::of(model_b), place_b},
                           counters);
}

/// Walks a model against itself. Each pair comes up in both orders, and is kept in one.
class SelfHits final : public HitSink {
 public:
  SelfHits(const Model& model, std::size_t cap, std::vector<TrianglePair>* pairs)
      : mesh_(ModelData::of(model).mesh), cap_(cap), pairs_(pairs) {
    const PlacedModel placed{ModelData::of(model), identity_placement};
    walk(placed, placed, WalkOrder::batched, *this, nullptr);
  }

  std::size_t count() const { return count_; }

  bool take(const LeafHits& hits) override {
    for (PairBits bits = hits.crossing | hits.unsure; bits != 0 && count_ < cap_;
         bits &= bits - 1) {
      const TrianglePair pair = first_pair(hits, bits);
      if (pair.a < pair.b &&
          triangles_meet_beyond_shared_corners(mesh_.triangle(pair.a), mesh_.triangle(pair.b))) {
        ++count_;
        if (pairs_ != nullptr) pairs_->push_back(pair);
      }
    }
    return count_ == cap_;
  }

 private:
  const IndexedMesh& mesh_;
  std::size_t cap_;
  std::vector<TrianglePair>* pairs_;
  std::size_t count_ = 0;
};

}  // namespace

std::array<RelativeFrame, 2> frames_between(const PlacedModel& a, const PlacedModel& b) {
  return relative_frames(a.data.tree.frame, a.placement, b.data.tree.frame, b.placement);
}

bool surfaces_meet(const PlacedModel& a, const PlacedModel& b, QueryCounters* counters,
                   const std::array<RelativeFrame, 2>* frames) {
  ExactJudge judge(a.mesh(), b.mesh());
  AnyMeeting sink(judge);
  WalkCounts counts;
  const bool meet =
      walk(a, b, WalkOrder::likeliest_first, sink, counters != nullptr ? &counts : nullptr, frames);
  if (counters != nullptr) judge.add_to(*counters, counts);
  return meet;
}

std::vector<TrianglePair> meeting_triangles(const PlacedModel& a, const PlacedModel& b,
                                            QueryCounters* counters) {
  ExactJudge judge(a.mesh(), b.mesh());
  PairList sink(judge);
  WalkCounts counts;
  walk(a, b, WalkOrder::batched, sink, counters != nullptr ? &counts : nullptr);
  std::vector<TrianglePair> pairs = std::move(sink).sorted();
  if (counters != nullptr) judge.add_to(*counters, counts);
  return pairs;
}

}  // namespace detail

std::vector<TrianglePair> intersecting_triangles(const Model& a, const Pose& pose_a, const Model& b,
                                                 const Pose& pose_b) {
  return detail::all_pairs(a, pose_a, b, pose_b, nullptr);
}

std::vector<TrianglePair> intersecting_triangles(const Model& a, const Pose& pose_a, const Model& b,
                                                 const Pose& pose_b, QueryCounters& counters) {
  return detail::all_pairs(a, pose_a, b, pose_b, &counters);
}

std::vector<TrianglePair> self_intersections(const Model& model) {
  std::vector<TrianglePair> pairs;
  const detail::SelfHits hits(model, std::numeric_limits<std::size_t>::max(), &pairs);
  detail::sort_pairs(pairs);
  return pairs;
}

std::size_t count_self_intersections(const Model& model, std::size_t cap) {
  return detail::SelfHits(model, cap, nullptr).count();
}

}  // namespace graze
