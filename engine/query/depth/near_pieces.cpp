#include "query/depth/near_pieces.hpp"

#include <algorithm>

#include "query/bundles/bundle_pairs.hpp"
#include "query/collide/mesh_overlap.hpp"
#include "query/collide/pair_list.hpp"
#include "tree/nearest/nearest_search.hpp"

namespace graze::detail::depth {
namespace {

constexpr std::size_t most_sampled_pairs = 1 << 13;
// Each of these takes a search by GJK.
constexpr std::size_t most_sampled_against_convex = 1 << 9;
// The pairs of two bundles are much alike, and their search gives the outermost first.
constexpr int most_pairs_of_bundles = 64;

bool is_in_sample(const TrianglePair& pair, std::size_t stride) {
  const std::uint64_t hash = pair.a * 0x9e3779b97f4a7c15 + pair.b * 0xbf58476d1ce4e5b9;
  return (hash >> 24 & (stride - 1)) == 0;
}

/// Doubles the stride until the sample has room.
void thin_out(MeetingPieces& found, std::size_t most) {
  while (found.pairs.size() > most) {
    found.stride *= 2;
    std::erase_if(found.pairs,
                  [&](const TrianglePair& pair) { return !is_in_sample(pair, found.stride); });
  }
}

class NearPieces final : public NearestSink {
 public:
  /// Only the pairs that are wanted are measured.
  NearPieces(const Member& a, const Member& b, const Point& move, double reach,
             const PairTest& test, const PairTest* is_wanted = nullptr)
      : a_(a), b_(b), move_(move), reach_(reach), test_(test), is_wanted_(is_wanted) {}

  bool run() {
    const Placement& place_a = a_.operand.placement;
    const Placement place_b = shifted(b_.operand.placement, move_);
    if (a_.model != nullptr && b_.model != nullptr) {
      any_tree_pair({*a_.model, place_a}, {*b_.model, place_b}, [&](const auto& a, const auto& b) {
        if (is_bundle(a) && is_bundle(b)) return search_layers(a, b);
        start(start_search(a.searched.frame, place_a, b.searched.frame, place_b));
        search_nearest(a.tree(), b.tree(), state_, *this, nullptr);
        return has_passed_;
      });
    } else if (a_.model != nullptr) {
      search_round(b_.hull().shape, place_b, {*a_.model, place_a});
    } else if (b_.model != nullptr) {
      search_round(a_.hull().shape, place_a, {*b_.model, place_b});
    } else {
      take(no_index, no_index);
    }
    return has_passed_;
  }

  void take(std::uint32_t a, std::uint32_t b) override {
    // A search gives the model's triangle second, whichever member that is.
    const TrianglePair pair = b_.model != nullptr ? TrianglePair{a, b} : TrianglePair{b, a};
    if (is_wanted_ != nullptr && !(*is_wanted_)(pair)) return;
    const Piece piece_a = a_.piece_as_given(pair.a), piece_b = b_.piece_as_given(pair.b);
    if (!within_distance(piece_a.shape, *piece_a.placement, piece_b.shape,
                         shifted(*piece_b.placement, move_), reach_)) {
      if (round_ != nullptr) rule_out_beyond(b);
    } else if (test_(pair)) {
      has_passed_ = true;
      state_.stop();
    }
  }

 private:
  /// A convex shape, and the tree that is being searched round it.
  struct Round {
    PlacedConvex convex;
    const PlacedModel& model;
  };

  /// A shape may fill its box poorly. The plane that parts it from one triangle rules out many.
  void rule_out_beyond(std::uint32_t triangle) {
    const auto& [shape, placement] = round_->convex;
    const Convex missed(round_->model.mesh().triangle(triangle));
    const Point normal = distance(shape, placement, missed, identity_placement).normal;
    slot_ = 1 - slot_;
    state_.set_plane(slot_, normal, support(shape, placement, normal), round_->model.tree());
  }

  bool search_layers(const PlacedModel& a, const PlacedModel& b) {
    return search_bundles(a, b, reach_, [&](std::uint32_t first, std::uint32_t second) {
      take(first, second);
      return has_passed_;
    });
  }

  void start(const SearchState& state) {
    state_ = state;
    state_.set_limit(reach_);
  }

  void search_round(const Convex& shape, const Placement& placement, const PlacedModel& model) {
    const Bounds bounds = shape.core().bounds();
    const RoundedBox box{ModelFrame(bounds), placement, shape.rounding};
    any_tree(model, [&](const PlacedModel& part) {
      start(start_search(box.frame, placement, part.searched.frame, part.placement, box.rounding));
      const Round round{{shape, placement}, part};
      round_ = &round;
      search_nearest(&box, part.tree(), state_, *this, nullptr);
      round_ = nullptr;
      return has_passed_;
    });
  }

  const Member &a_, &b_;
  Point move_;
  double reach_;
  const PairTest& test_;
  const PairTest* is_wanted_;
  SearchState state_{0, 1, 0};
  const Round* round_ = nullptr;
  int slot_ = 0;
  bool has_passed_ = false;
};

/// Keeps one in `stride` of the pairs that meet, by a hash, and spares the others their exact test.
/// The stride doubles whenever the sample is full, so the order of the walk does not matter.
class PairSample final : public HitSink {
 public:
  explicit PairSample(ExactJudge& judge) : judge_(judge) { found.pairs.reserve(512); }

  bool take(const LeafHits& hits) override {
    for (PairBits bits = hits.crossing; bits != 0; bits &= bits - 1) {
      if (const TrianglePair pair = first_pair(hits, bits); is_sampled(pair))
        found.pairs.push_back(pair);
    }
    for (PairBits bits = hits.unsure; bits != 0; bits &= bits - 1) {
      if (const TrianglePair pair = first_pair(hits, bits); is_sampled(pair) && judge_.meet(pair))
        found.pairs.push_back(pair);
    }
    thin_out(found, most_sampled_pairs);
    return false;
  }

  MeetingPieces found;

 private:
  bool is_sampled(const TrianglePair& pair) const { return is_in_sample(pair, found.stride); }

  ExactJudge& judge_;
};

MeetingPieces sampled_triangles(const PlacedModel& a, const PlacedModel& b) {
  ExactJudge judge(a.mesh(), b.mesh());
  PairSample sample(judge);
  std::vector<TrianglePair> of_bundles;
  any_tree_pair(a, b, [&](const PlacedModel& part_a, const PlacedModel& part_b) {
    if (!is_bundle(part_a) || !is_bundle(part_b))
      return walk_trees(part_a.tree(), part_b.tree(), WalkOrder::batched, sample);
    int count = 0;
    search_bundles(part_a, part_b, 0, [&](std::uint32_t first, std::uint32_t second) {
      if (!judge.meet({first, second})) return false;
      of_bundles.push_back({first, second});
      return ++count == most_pairs_of_bundles;
    });
    return false;
  });
  sample.found.pairs.insert(sample.found.pairs.end(), of_bundles.begin(), of_bundles.end());
  sort_pairs(sample.found.pairs);
  return std::move(sample.found);
}

}  // namespace

bool any_near_pieces(const Member& a, const Member& b, const Point& move, double reach,
                     const PairTest& test) {
  return NearPieces(a, b, move, reach, test).run();
}

MeetingPieces meeting_pieces(const Member& a, const Member& b, const Point& move) {
  if (a.model != nullptr && b.model != nullptr) {
    return sampled_triangles({*a.model, a.operand.placement},
                             {*b.model, shifted(b.operand.placement, move)});
  }
  MeetingPieces found;
  const auto keep = [&](const TrianglePair& pair) {
    found.pairs.push_back(pair);
    thin_out(found, most_sampled_against_convex);
    return false;
  };
  const auto is_sampled = [&](const TrianglePair& pair) {
    return is_in_sample(pair, found.stride);
  };
  const PairTest is_wanted(is_sampled);
  NearPieces(a, b, move, 0, keep, &is_wanted).run();
  std::ranges::sort(found.pairs);
  return found;
}

bool any_triangle_within(const Point& point, const PlacedModel& model, double reach,
                         FunctionRef<bool(std::uint32_t)> is_wanted) {
  const Member spot({Convex(point), identity_placement}), mesh({model.data, model.placement});
  const auto wants = [&](const TrianglePair& pair) {
    bool is_any = false;
    model.data.trees.copies.for_each_like(pair.b,
                                          [&](std::uint32_t like) { is_any |= is_wanted(like); });
    return is_any;
  };
  const auto passes = [](const TrianglePair&) { return true; };
  const PairTest wanted_pair(wants);
  return NearPieces(spot, mesh, no_move, reach, passes, &wanted_pair).run();
}

}  // namespace graze::detail::depth
