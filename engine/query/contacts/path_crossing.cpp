#include "query/contacts/path_crossing.hpp"

#include <tuple>

#include "base/subnormals.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/collide/pair_list.hpp"

namespace graze::detail {

std::optional<TrianglePair> crossing_on(const ModelData& a, const ModelData& b,
                                        const PathQuery& path) {
  const KeptSubnormals kept;
  const auto is_plain = [](const ModelTrees& trees) {
    return trees.forest.empty() && trees.whole.is_oriented();
  };
  if (!is_plain(a.trees) || !is_plain(b.trees)) {
    for (const Placement& pose : path.poses) {
      const auto pairs = meeting_triangles({a, identity_placement}, {b, pose}, nullptr);
      if (!pairs.empty()) return pairs.front();
    }
    return std::nullopt;
  }
  std::optional<TrianglePair> found;
  int found_pose = 0;
  walk_path(a.trees.whole, b.trees.whole, path, [&](int pose, const LeafHits& hits) {
    ExactJudge judge({a.mesh, identity_placement}, {b.mesh, path.poses[pose]});
    for (PairBits left = hits.crossing | hits.unsure; left != 0; left &= left - 1) {
      const TrianglePair pair = first_pair(hits, left);
      if (found && std::tie(pose, pair.a, pair.b) > std::tie(found_pose, found->a, found->b))
        continue;
      if ((hits.crossing >> std::countr_zero(left) & 1) == 0 && !judge.meet(pair)) continue;
      found = pair;
      found_pose = pose;
    }
    return found && found_pose <= pose;
  });
  return found;
}

}  // namespace graze::detail
