#include <algorithm>
#include <functional>

#include "base/direction.hpp"
#include "base/subnormals.hpp"
#include "geometry/ball_tree.hpp"
#include "mesh/bundles.hpp"
#include "mesh/fans.hpp"
#include "query/bundles/bundle_search.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/collide/pair_list.hpp"
#include "tree/build/forest.hpp"
#include "tree/self/self_walk.hpp"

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

BoundingBall ball_around_bundle(const Bundle& bundle) {
  Bounds bounds;
  for (const BundleMember& member : bundle) {
    for (const Point& corner : member.corners) bounds.include(corner);
  }
  return {bounds.center(), 0.51 * length(bounds.size()) + 0x1p-48 * norm1(bounds.center())};
}

/// Calls `visit(i, j)`, until it returns true, for the balls `i <= j` that may overlap.
bool any_near_pair(const std::vector<BoundingBall>& balls, PairOffer visit) {
  const BallTree index(balls);
  for (std::uint32_t i = 0; i < balls.size(); ++i) {
    const auto gap = [&](const BoundingBall& ball) {
      return (1 - 0x1p-44) * length(ball.center - balls[i].center) - ball.radius - balls[i].radius;
    };
    if (index.search(gap, 0, [&](std::uint32_t j) { return j >= i && visit(i, j); })) return true;
  }
  return false;
}

/// Visits once each pair of triangles that meet beyond the corners that they share, in either
/// order. A triangle stands for its copies too, and is paired with itself if they meet it.
class SelfSearch {
 public:
  SelfSearch(const ModelData& model, const PairVisit& visit) : model_(model), visit_(visit) {}

  bool run() const {
    const KeptSubnormals kept;
    std::vector<std::uint32_t> originals = model_.trees.copies.originals(mesh().triangles.size());
    const Copies& copies = model_.trees.copies;
    const auto meets_its_copies = [&](std::uint32_t t) {
      return !copies.of(t).empty() && test({t, t});
    };
    if (!copies.empty() && std::ranges::any_of(originals, meets_its_copies)) return true;
    // With fewer, testing all of a bundle's pairs costs less than new trees.
    constexpr std::size_t fewest_bundled = 48;
    Groups bundled;
    if (may_have_bundles(mesh())) bundled = take_bundles(mesh(), originals, fewest_bundled);
    Fans all(mesh(), originals);
    if (all.fans.empty() && bundled.empty()) return among(model_.trees.searched(), {});
    if (among_bundles(bundled)) return true;
    if (originals.empty()) return false;

    std::vector<std::uint32_t> members;
    for (const auto& bundle : bundled) members.insert(members.end(), bundle.begin(), bundle.end());
    std::vector<Tree> trees = build_forest(mesh(), std::move(members), true);
    std::vector<std::uint32_t> hubs(trees.size(), no_index);
    const IndexedMesh rims = all.rims(mesh());
    for (const Fans::Fan& fan : all.fans) {
      std::vector<Tree> blades = build_forest(mesh(), fan.triangles, true);
      if (within_fan(rims, build_forest(rims, fan.triangles, true), blades)) return true;
      std::ranges::move(blades, std::back_inserter(trees));
      hubs.resize(trees.size(), fan.hub);
    }
    std::vector<std::uint32_t>& others = all.fans.empty() ? originals : all.others;
    std::ranges::move(build_forest(mesh(), std::move(others), true), std::back_inserter(trees));
    return among(trees, hubs);
  }

 private:
  using Groups = std::vector<std::vector<std::uint32_t>>;

  const IndexedMesh& mesh() const { return model_.mesh; }

  bool test(TrianglePair pair) const {
    if (std::max(pair.a, pair.b) >= model_.given_triangles()) return false;
    return triangles_meet_beyond_shared_corners(mesh().triangle(pair.a), mesh().triangle(pair.b)) &&
           visit_(pair);
  }

  bool among_bundles(const Groups& bundled) const {
    if (bundled.empty()) return false;
    const auto offer = [&](std::uint32_t a, std::uint32_t b) { return test({a, b}); };
    std::vector<Bundle> bundles;
    std::vector<BoundingBall> balls;
    for (const std::vector<std::uint32_t>& triangles : bundled) {
      bundles.push_back(placed_bundle({mesh(), identity_placement}, triangles));
      balls.push_back(ball_around_bundle(bundles.back()));
    }
    return any_near_pair(balls, [&](std::uint32_t i, std::uint32_t j) {
      return i == j ? search_within(bundles[i], offer)
                    : search_neighbours(bundles[i], bundles[j], offer);
    });
  }

  /// The leading trees belong to fans round these `hubs`, or with `no_index` to the bundles. Their
  /// own pairs are left out.
  bool among(std::span<const Tree> trees, std::span<const std::uint32_t> hubs) const {
    std::vector<BoundingBall> balls(trees.size());
    std::ranges::transform(trees, balls.begin(), ball_around_tree);
    return any_near_pair(balls, [&](std::uint32_t i, std::uint32_t j) {
      if (j < hubs.size() && hubs[i] == hubs[j]) return false;
      if (i != j)
        return any_candidate(trees[i], trees[j], [&](TrianglePair pair) { return test(pair); });
      return walk_within(trees[i], mesh().triangles, [&](std::uint32_t a, std::uint32_t b) {
        return test({a, b});
      });
    });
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
