#include "query/depth/near_pieces.hpp"

#include <algorithm>

#include "query/collide/mesh_overlap.hpp"
#include "tree/nearest/nearest_search.hpp"

namespace graze::detail::depth {
namespace {

class NearPieces final : public NearestSink {
 public:
  NearPieces(const Member& a, const Member& b, const Point& move, double reach,
             const PairTest& test)
      : a_(a), b_(b), move_(move), reach_(reach), test_(test) {}

  bool run() {
    const Placement& place_a = a_.operand.placement;
    const Placement place_b = shifted(b_.operand.placement, move_);
    if (a_.model != nullptr && b_.model != nullptr) {
      any_tree_pair({*a_.model, place_a}, {*b_.model, place_b}, [&](const auto& a, const auto& b) {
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
    const Piece piece_a = a_.piece(pair.a), piece_b = b_.piece(pair.b);
    if (within_distance(piece_a.shape, *piece_a.placement, piece_b.shape,
                        shifted(*piece_b.placement, move_), reach_) &&
        test_(pair)) {
      has_passed_ = true;
      state_.stop();
    }
  }

 private:
  void start(const SearchState& state) {
    state_ = state;
    state_.set_limit(reach_);
  }

  void search_round(const Convex& shape, const Placement& placement, const PlacedModel& model) {
    const Bounds bounds = shape.core().bounds();
    const RoundedBox box{ModelFrame(bounds), placement, shape.rounding};
    any_tree(model, [&](const PlacedModel& part) {
      start(start_search(box.frame, placement, part.searched.frame, part.placement, box.rounding));
      search_nearest(&box, part.tree(), state_, *this, nullptr);
      return has_passed_;
    });
  }

  const Member &a_, &b_;
  Point move_;
  double reach_;
  const PairTest& test_;
  SearchState state_{0, 1, 0};
  bool has_passed_ = false;
};

}  // namespace

bool any_near_pieces(const Member& a, const Member& b, const Point& move, double reach,
                     const PairTest& test) {
  return NearPieces(a, b, move, reach, test).run();
}

std::vector<TrianglePair> meeting_pieces(const Member& a, const Member& b, const Point& move) {
  if (a.model != nullptr && b.model != nullptr) {
    return meeting_triangles({*a.model, a.operand.placement},
                             {*b.model, shifted(b.operand.placement, move)}, nullptr);
  }
  std::vector<TrianglePair> pairs;
  any_near_pieces(a, b, move, 0, [&](const TrianglePair& pair) {
    pairs.push_back(pair);
    return false;
  });
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace graze::detail::depth
