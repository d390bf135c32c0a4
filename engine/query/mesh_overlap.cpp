#include <limits>

#include "geometry/placement.hpp"
#include "graze/collision.hpp"
#include "query/model_data.hpp"
#include "query/pair_list.hpp"

namespace graze {
namespace detail {
namespace {

class FirstHit final : public HitSink {
 public:
  explicit FirstHit(ExactJudge& judge) : judge_(judge) {}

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

/// Two placed models, and a walk of their trees.
class MeshPair {
 public:
  MeshPair(const Model& a, const Pose& pose_a, const Model& b, const Pose& pose_b)
      : a_(ModelData::of(a)),
        b_(ModelData::of(b)),
        place_a_(checked_placement(pose_a, "pose_a")),
        place_b_(checked_placement(pose_b, "pose_b")),
        judge_({a_.mesh, place_a_}, {b_.mesh, place_b_}) {}

  bool intersects(QueryCounters* counters) {
    FirstHit sink(judge_);
    return walk(WalkOrder::likeliest_first, sink, counters);
  }

  std::vector<TrianglePair> pairs(QueryCounters* counters) {
    PairList sink(judge_);
    walk(WalkOrder::batched, sink, counters);
    return std::move(sink).sorted();
  }

  bool walk(WalkOrder order, HitSink& sink, QueryCounters* counters) {
    if (world_bounds_apart(a_.tree.frame, place_a_, b_.tree.frame, place_b_)) return false;
    const auto frames = relative_frames(a_.tree.frame, place_a_, b_.tree.frame, place_b_);
    WalkCounts counts;
    const bool stopped = walk_overlaps(
        {{&a_.tree, &b_.tree}, frames, order, sink, counters != nullptr ? &counts : nullptr});
    if (counters != nullptr) judge_.add_to(*counters, counts);
    return stopped;
  }

 private:
  const ModelData& a_;
  const ModelData& b_;
  Placement place_a_;
  Placement place_b_;
  ExactJudge judge_;
};

/// Walks a model against itself. Each pair comes up in both orders, and is kept in one.
class SelfHits final : public HitSink {
 public:
  SelfHits(const Model& model, std::size_t cap, std::vector<TrianglePair>* pairs)
      : mesh_(ModelData::of(model).mesh), cap_(cap), pairs_(pairs) {
    const Pose pose = Pose::Identity();
    MeshPair(model, pose, model, pose).walk(WalkOrder::batched, *this, nullptr);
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
}  // namespace detail

bool intersects(const Model& a, const Pose& pose_a, const Model& b, const Pose& pose_b) {
  return detail::MeshPair(a, pose_a, b, pose_b).intersects(nullptr);
}

bool intersects(const Model& a, const Pose& pose_a, const Model& b, const Pose& pose_b,
                QueryCounters& counters) {
  return detail::MeshPair(a, pose_a, b, pose_b).intersects(&counters);
}

std::vector<TrianglePair> intersecting_triangles(const Model& a, const Pose& pose_a, const Model& b,
                                                 const Pose& pose_b) {
  return detail::MeshPair(a, pose_a, b, pose_b).pairs(nullptr);
}

std::vector<TrianglePair> intersecting_triangles(const Model& a, const Pose& pose_a, const Model& b,
                                                 const Pose& pose_b, QueryCounters& counters) {
  return detail::MeshPair(a, pose_a, b, pose_b).pairs(&counters);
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
