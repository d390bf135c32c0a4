#include "query/depth/blockers.hpp"

#include <algorithm>

#include "query/bundles/bundle_pairs.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/collide/pair_list.hpp"

namespace graze::detail::depth {
namespace {

// Looking through more would cost a good part of a walk.
constexpr std::size_t most_blockers = 256;
// Coincident leaves have dozens that are alike.
constexpr int most_from_a_leaf = 8;

Bounds bounds_of_blocked(const Triangle& a, const Triangle& b, const Point& translation) {
  const Bounds of_a = bounds_of(a), of_b = bounds_of(b);
  return {of_a.min - of_b.max - translation, of_a.max - of_b.min - translation};
}

}  // namespace

/// Stops at the first leaves that meet, and keeps their pairs.
class Blockers::Collector final : public HitSink {
 public:
  Collector(Blockers& kept, const Member& a, const Member& b, ExactJudge& judge)
      : kept_(kept), a_(a), b_(b), judge_(judge) {}

  bool take(const LeafHits& hits) override {
    PairBits meeting = hits.crossing;
    for (PairBits bits = hits.unsure; bits != 0 && meeting == 0; bits &= bits - 1) {
      if (judge_.meet(first_pair(hits, bits))) meeting = bits & ~(bits - 1);
    }
    if (meeting == 0) return false;
    for (int n = 0; meeting != 0 && n < most_from_a_leaf; meeting &= meeting - 1, ++n)
      keep(first_pair(hits, meeting));
    return true;
  }

 private:
  void keep(const TrianglePair& pair) {
    if (kept_.blockers_.size() == most_blockers) {
      kept_.blockers_.clear();
      kept_.bounds_.clear();
    }
    const Placement& place_b = b_.operand.placement;
    Blocker blocker{a_.operand.placement.to_world(a_.model->mesh.triangle(pair.a)),
                    b_.model->mesh.triangle(pair.b)};
    for (Point& corner : blocker.b) corner = place_b.rotated(corner);
    kept_.bounds_.push_back(bounds_of_blocked(blocker.a, blocker.b, place_b.translation));
    kept_.blockers_.push_back(blocker);
  }

  Blockers& kept_;
  const Member &a_, &b_;
  ExactJudge& judge_;
};

bool Blockers::do_surfaces_meet(const Member& a, const Member& b, const Point& move) {
  const Placement place_b = shifted(b.operand.placement, move);
  const Point& t = place_b.translation;
  for (std::size_t i = blockers_.size(); i-- > 0;) {
    if (greatest_coordinate(greater(bounds_[i].min - move, move - bounds_[i].max)) > 0) continue;
    const auto& [on_a, on_b] = blockers_[i];
    if (triangles_meet(on_a, {on_b[0] + t, on_b[1] + t, on_b[2] + t})) return true;
  }
  const PlacedModel model_a{*a.model, a.operand.placement}, model_b{*b.model, place_b};
  ExactJudge judge(model_a.mesh(), model_b.mesh());
  Collector sink(*this, a, b, judge);
  return any_tree_pair(model_a, model_b, [&](const PlacedModel& part_a, const PlacedModel& part_b) {
    if (is_bundle(part_a) && is_bundle(part_b)) return walk_bundles(part_a, part_b, sink);
    return walk_trees(part_a.tree(), part_b.tree(), WalkOrder::likeliest_first, sink);
  });
}

}  // namespace graze::detail::depth
