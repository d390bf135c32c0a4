#include "query/collide/mesh_overlap.hpp"

#include "base/public_types.hpp"
#include "base/subnormals.hpp"
#include "graze/collision.hpp"
#include "query/bundles/bundle_pairs.hpp"
#include "query/collide/pair_list.hpp"
#include "shape/model/model_data.hpp"

namespace graze {
namespace detail {
namespace {

bool walk(const PlacedModel& a, const PlacedModel& b, WalkOrder order, HitSink& sink,
          WalkCounts* counts, const std::array<RelativeFrame, 2>* frames = nullptr) {
  if (a.data.trees.forest.empty() && b.data.trees.forest.empty())
    return walk_trees(a.tree(), b.tree(), order, sink, counts, frames);
  return any_tree_pair(a, b, [&](const PlacedModel& part_a, const PlacedModel& part_b) {
    if (is_bundle(part_a) && is_bundle(part_b)) return walk_bundles(part_a, part_b, sink);
    return walk_trees(part_a.tree(), part_b.tree(), order, sink, counts);
  });
}

std::vector<TrianglePair> with_copies(std::vector<TrianglePair> pairs, const Copies& copies_a,
                                      const Copies& copies_b) {
  if (copies_a.empty() && copies_b.empty()) return pairs;
  std::vector<TrianglePair> all;
  for (const TrianglePair& pair : pairs) {
    copies_a.for_each_like(pair.a, [&](std::uint32_t a) {
      copies_b.for_each_like(pair.b, [&](std::uint32_t b) { all.push_back({a, b}); });
    });
  }
  sort_pairs(all);
  return all;
}

std::vector<TrianglePair> all_pairs(const Model& model_a, const Pose& pose_a, const Model& model_b,
                                    const Pose& pose_b, QueryCounters* counters) {
  const KeptSubnormals kept;
  const Placement place_a = checked_placement(pose_a, "pose_a");
  const Placement place_b = checked_placement(pose_b, "pose_b");
  const PlacedModel a{ModelData::of(model_a), place_a}, b{ModelData::of(model_b), place_b};
  std::vector<TrianglePair> pairs =
      with_copies(meeting_triangles(a, b, counters), a.data.trees.copies, b.data.trees.copies);
  if (a.data.seal.cap_count + b.data.seal.cap_count > 0) {
    std::erase_if(pairs, [&](const TrianglePair& pair) {
      return pair.a >= a.data.given_triangles() || pair.b >= b.data.given_triangles();
    });
  }
  return pairs;
}

}  // namespace

bool walk_trees(const PlacedTree& a, const PlacedTree& b, WalkOrder order, HitSink& sink,
                WalkCounts* counts, const std::array<RelativeFrame, 2>* frames) {
  if (world_bounds_apart(a.tree.frame, a.placement, b.tree.frame, b.placement)) return false;
  return walk_overlaps({{&a.tree, &b.tree},
                        frames != nullptr
                            ? *frames
                            : relative_frames(a.tree.frame, a.placement, b.tree.frame, b.placement),
                        order,
                        sink,
                        counts});
}

std::optional<TrianglePair> any_meeting_pair(const PlacedModel& a, const PlacedModel& b,
                                             QueryCounters* counters,
                                             const std::array<RelativeFrame, 2>* frames) {
  ExactJudge judge(a.mesh(), b.mesh());
  AnyMeeting sink(judge);
  WalkCounts counts;
  walk(a, b, WalkOrder::likeliest_first, sink, counters != nullptr ? &counts : nullptr, frames);
  if (counters != nullptr) judge.add_to(*counters, counts);
  return sink.found;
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

}  // namespace graze
