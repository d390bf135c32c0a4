#include <algorithm>
#include <functional>

#include "base/direction.hpp"
#include "base/subnormals.hpp"
#include "geometry/ball_tree.hpp"
#include "mesh/fans.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/collide/pair_list.hpp"
#include "tree/build/forest.hpp"

namespace graze {
namespace detail {
namespace {

/// Returns whether to stop.
using PairVisit = std::function<bool(TrianglePair)>;

/// Offers `visit` the pairs that floats cannot part.
template <class Visit>
bool any_candidate(const Tree& a, const Tree& b, const Visit& visit) {
  struct Sink final : HitSink {
    explicit Sink(const Visit& each) : each_pair(each) {}
    bool take(const LeafHits& hits) override {
      for (PairBits bits = hits.crossing | hits.unsure; bits != 0; bits &= bits - 1) {
        if (each_pair(first_pair(hits, bits))) return true;
      }
      return false;
    }
    const Visit& each_pair;
  } sink(visit);
  return walk_trees({a, identity_placement}, {b, identity_placement}, WalkOrder::batched, sink);
}

BoundingBall ball_around_tree(const Tree& tree) {
  const ModelFrame& frame = tree.frame;
  return {frame.origin + frame.bounds_center,
          norm1(frame.bounds_half) + world_rounding(frame, identity_placement)};
}

/// Visits once each pair of triangles that meet beyond the corners that they share, in either
/// order. A triangle stands for its copies too, and is paired with itself if they meet it.
class SelfSearch {
 public:
  SelfSearch(const ModelData& model, const PairVisit& visit) : model_(model), visit_(visit) {}

  bool run() const {
    const KeptSubnormals kept;
    const std::vector<std::uint32_t> originals =
        model_.trees.copies.originals(mesh().triangles.size());
    for (const std::uint32_t t : originals) {
      if (!model_.trees.copies.of(t).empty() && test({t, t})) return true;
    }
    Fans all(mesh(), originals);
    if (all.fans.empty()) return among(model_.trees.searched(), {});

    const IndexedMesh rims = all.rims(mesh());
    std::vector<Tree> trees;
    std::vector<std::uint32_t> hubs;
    for (const Fans::Fan& fan : all.fans) {
      std::vector<Tree> blades = build_forest(mesh(), fan.triangles, true);
      if (within_fan(rims, build_forest(rims, fan.triangles, true), blades)) return true;
      std::ranges::move(blades, std::back_inserter(trees));
      hubs.resize(trees.size(), fan.hub);
    }
    std::ranges::move(build_forest(mesh(), std::move(all.others), true), std::back_inserter(trees));
    return among(trees, hubs);
  }

 private:
  const IndexedMesh& mesh() const { return model_.mesh; }

  bool test(TrianglePair pair) const {
    if (std::max(pair.a, pair.b) >= model_.given_triangles()) return false;
    return triangles_meet_beyond_shared_corners(mesh().triangle(pair.a), mesh().triangle(pair.b)) &&
           visit_(pair);
  }

  /// The leading trees belong to fans round these `hubs`, whose own pairs are left out.
  bool among(std::span<const Tree> trees, std::span<const std::uint32_t> hubs) const {
    std::vector<BoundingBall> balls(trees.size());
    std::ranges::transform(trees, balls.begin(), ball_around_tree);
    const BallTree index(balls);
    for (std::uint32_t i = 0; i < trees.size(); ++i) {
      const auto gap = [&](const BoundingBall& ball) {
        return (1 - 0x1p-44) * length(ball.center - balls[i].center) - ball.radius -
               balls[i].radius;
      };
      const bool stop = index.search(gap, 0, [&](std::uint32_t j) {
        if (j < i || (j < hubs.size() && hubs[i] == hubs[j])) return false;
        // Within one tree, each pair comes up in both orders.
        return any_candidate(trees[i], trees[j], [&](TrianglePair pair) {
          return (i != j || pair.a < pair.b) && test(pair);
        });
      });
      if (stop) return true;
    }
    return false;
  }

  bool within_fan(const IndexedMesh& rims, std::span<const Tree> rim_trees,
                  std::span<const Tree> blade_trees) const {
    const auto rim_meets = [&](std::uint32_t rim, std::uint32_t blade) {
      return triangles_meet(rims.triangle(rim), mesh().triangle(blade));
    };
    // Where each rim meets the other triangle, the lower one counts.
    const auto visit = [&](TrianglePair pair) {
      const auto [a, b] = pair;
      return a != b && rim_meets(a, b) && (a < b || !rim_meets(b, a)) && test(pair);
    };
    for (const Tree& rim_tree : rim_trees) {
      for (const Tree& blade_tree : blade_trees) {
        if (any_candidate(rim_tree, blade_tree, visit)) return true;
      }
    }
    return false;
  }

  const ModelData& model_;
  const PairVisit& visit_;
};

}  // namespace

std::vector<bool> self_meeting_triangles(const ModelData& model) {
  std::vector<bool> meets(model.mesh.triangles.size());
  std::size_t spare_pairs = 4 * meets.size();
  const PairVisit mark = [&](TrianglePair pair) {
    meets[pair.a] = meets[pair.b] = true;
    return --spare_pairs == 0;
  };
  if (SelfSearch(model, mark).run()) meets.assign(meets.size(), true);
  return meets;
}

}  // namespace detail

std::vector<TrianglePair> self_intersections(const Model& model) {
  const detail::ModelData& data = detail::ModelData::of(model);
  std::vector<TrianglePair> pairs;
  detail::SelfSearch(data, [&](TrianglePair pair) {
    data.trees.copies.for_each_like(pair.a, [&](std::uint32_t a) {
      data.trees.copies.for_each_like(pair.b, [&](std::uint32_t b) {
        if (pair.a != pair.b || a < b) pairs.push_back({std::min(a, b), std::max(a, b)});
      });
    });
    return false;
  }).run();
  detail::sort_pairs(pairs);
  return pairs;
}

std::size_t count_self_intersections(const Model& model, std::size_t cap) {
  const detail::ModelData& data = detail::ModelData::of(model);
  std::size_t count = 0;
  detail::SelfSearch(data, [&](TrianglePair pair) {
    const std::size_t like_a = 1 + data.trees.copies.of(pair.a).size();
    const std::size_t like_b = 1 + data.trees.copies.of(pair.b).size();
    count += pair.a == pair.b ? like_a * (like_a - 1) / 2 : like_a * like_b;
    return count >= cap;
  }).run();
  return std::min(count, cap);
}

}  // namespace graze
