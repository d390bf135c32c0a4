// Pairs of hulls are taken nearest first, each for as many steps of GJK as it stays the nearest. So
// the first pair whose nearest points lie on both meshes is the answer.

#include <algorithm>
#include <bit>

#include <hwy/highway.h>

#include "convex/search/simplex.hpp"
#include "robot/check/hull_tree.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {
namespace {

using robot::HullTree;

// Beyond these the meshes' own trees are quicker.
constexpr std::size_t most_hull_pairs = 192;
constexpr int most_hull_steps = 1024;
// Shares of the meshes' sizes: the accuracy of a distance, and the least that has a sure normal.
constexpr double hull_accuracy = 2e-11, least_hull_gap = 1e-8;

/// A height carries its corner's index in its last bits, so one maximum finds both.
HWY_INLINE std::uint32_t farthest_corner(const HullTree& tree, const Point& direction) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr std::uint32_t size = HullTree::CornerPack::size;
  constexpr std::uint64_t index_bits = HullTree::most_packed_corners - 1;
  if (tree.packs().empty()) return tree.hull().table.farthest(direction);
  constexpr hn::CappedTag<double, size> doubles;
  constexpr hn::CappedTag<std::uint64_t, size> words;
  auto best = hn::Set(doubles, -beyond_space);
  auto indices = hn::Iota(words, 0);
  for (const HullTree::CornerPack& pack : tree.packs()) {
    for (std::size_t first = 0; first < size; first += hn::MaxLanes(doubles)) {
      const auto height = hn::Set(doubles, direction.x) * hn::Load(doubles, pack.x + first) +
                          hn::Set(doubles, direction.y) * hn::Load(doubles, pack.y + first) +
                          hn::Set(doubles, direction.z) * hn::Load(doubles, pack.z + first);
      // This keeps a height of 0 clear of the subnormal numbers, which are slow.
      const auto bits = hn::BitCast(words, height + hn::Set(doubles, 0x1p-900));
      best = hn::Max(best,
                     hn::BitCast(doubles, hn::OrAnd(indices, bits, hn::Set(words, ~index_bits))));
      indices = indices + hn::Set(words, hn::MaxLanes(doubles));
    }
  }
  const double highest = hn::GetLane(hn::MaxOfLanes(doubles, best));
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(highest) & index_bits);
}

/// Lengths are in the second mesh's frame, and scaled to about 1, since the simplex takes their
/// powers.
class HullSearch {
 public:
  HWY_INLINE explicit HullSearch(const robot::HullQuery& query)
      : query_(query),
        at_(query.at),
        scale_(unit_scale(query.trees[0]->size() + query.trees[1]->size() +
                          norm1(between(query.trees)))),
        limit_(scale_ * query.limit),
        accuracy_(hull_accuracy * scale_ *
                      std::min(query.trees[0]->size(), query.trees[1]->size()) +
                  0x1p-44) {}

  std::optional<ConvexSeparation> run() {
    Pair* pair = add(query_.trees, unit_or_x(between(query_.trees)));
    for (; pair != nullptr && pair->lower <= limit_; pair = take_nearest()) {
      const Progress progress = advance(*pair);
      if (steps_ > most_hull_steps || count_ + 2 > most_hull_pairs) {
        return std::nullopt;
      }
      if (progress == Progress::overtaken) {
        wait(*pair);
        continue;
      }
      const bool is_apart = progress == Progress::apart;
      if (!is_apart && count_ == 1 && query_.do_meet()) return std::nullopt;
      const Point on_a = is_apart ? pair->simplex.witness() : Point{};
      const int side = side_to_halve(*pair, is_apart, on_a);
      if (side < 0) return is_apart ? std::optional(answer(*pair, on_a)) : std::nullopt;
      halve(*pair, side, is_apart);
    }
    return ConvexSeparation{infinity, {}, {}, {}};
  }

 private:
  using Trees = std::array<const HullTree*, 2>;
  enum class Progress { overtaken, apart, overlapping };

  struct Pair {
    Trees trees;
    convex::Simplex simplex;
    Point normal;
    double lower, upper;                   // Bounds on the distance.
    std::array<std::uint32_t, 2> corners;  // The farthest along the normal.
  };
  struct Waiting {
    double lower;
    Pair* pair;
  };

  HWY_INLINE Point between(const Trees& trees) const {
    return trees[1]->center() - at_.to_world(trees[0]->center());
  }

  HWY_INLINE convex::Vertex support(Pair& pair, const Point& direction) const {
    const auto& [a, b] = pair.trees;
    pair.corners = {farthest_corner(*a, at_.unrotated(direction)), farthest_corner(*b, -direction)};
    const Point on_a = a->center() + a->corner(pair.corners[0]);
    return {scale_ * (at_.to_world(on_a) - (b->center() + b->corner(pair.corners[1]))), on_a};
  }

  Pair* add(const Trees& trees, const Point& normal) {
    Pair& pair = *new (&pairs_[count_++]) Pair;
    pair.trees = trees;
    pair.normal = normal;
    const convex::Vertex first = support(pair, normal);
    pair.simplex.start(first);
    pair.lower = -dot(first.w, normal);
    return &pair;
  }

  Progress advance(Pair& pair) {
    const double next = waiting_ > 0 ? std::min(queue_[waiting_ - 1].lower, limit_) : limit_;
    for (; pair.simplex.size() < 4 && ++steps_ <= most_hull_steps;) {
      const Point& direction = pair.simplex.direction();
      const Point normal = (1 / std::sqrt(squared(direction))) * direction;
      pair.upper = -dot(pair.simplex[0].w, normal);
      if (!(pair.upper > least_hull_gap)) break;
      pair.normal = normal;
      const convex::Vertex vertex = support(pair, direction);
      const double gap = -dot(vertex.w, normal);
      pair.lower = std::max(pair.lower, gap);
      const bool is_done = pair.upper - gap <= accuracy_;
      if (!is_done) pair.simplex.add(vertex);
      if (pair.lower > next + accuracy_) return Progress::overtaken;
      if (is_done) return Progress::apart;
    }
    return Progress::overlapping;
  }

  HWY_INLINE Point point_on_b(const Pair& pair, const Point& on_a) const {
    return at_.to_world(on_a) + (pair.upper / scale_) * pair.normal;
  }

  /// A half that holds the whole of the nearest face has the same nearest point, so it is halved
  /// again at once.
  void halve(const Pair& pair, int side, bool is_apart) {
    Bounds face = is_apart ? Bounds() : Bounds::all_space();
    for (int i = 0; is_apart && i < pair.simplex.size(); ++i) {
      const auto& [w, on_a] = pair.simplex[i];
      face.include(side == 0 ? on_a : at_.to_world(on_a) - (1 / scale_) * w);
    }
    Trees trees = pair.trees;
    for (const HullTree* tree = trees[side]; tree != nullptr;) {
      const HullTree::Halves& halves = tree->halves();
      const int holder = count_ + 3 <= most_hull_pairs ? tree->half_holding(face) : -1;
      tree = nullptr;
      for (int i = 0; i < 2; ++i) {
        trees[side] = halves[i].get();
        if (i == holder && !halves[i]->is_leaf()) {
          tree = trees[side];
          continue;
        }
        Pair& next = *add(trees, pair.normal);
        next.lower = std::max(next.lower, pair.lower);
        wait(next);
      }
    }
  }

  /// The larger of those whose point is not on its mesh, or -1.
  int side_to_halve(const Pair& pair, bool is_apart, const Point& on_a) const {
    const int larger = pair.trees[1]->size() > pair.trees[0]->size() ? 1 : 0;
    for (const int side : {larger, 1 - larger}) {
      const HullTree& tree = *pair.trees[side];
      if (is_apart ? !tree.is_on_mesh(side == 0 ? on_a : point_on_b(pair, on_a), pair.corners[side])
                   : !tree.is_leaf())
        return side;
    }
    return -1;
  }

  HWY_INLINE ConvexSeparation answer(const Pair& pair, const Point& on_a) const {
    return {pair.upper / scale_, at_.to_world(on_a), point_on_b(pair, on_a), pair.normal};
  }

  /// The queue is sorted with the nearest last. Of pairs that tie, as on parallel faces, the newest
  /// goes first, which leads downwards.
  HWY_INLINE void wait(Pair& pair) {
    if (pair.lower > limit_) return;
    std::size_t place = waiting_++;
    for (; place > 0 && queue_[place - 1].lower < pair.lower; --place)
      queue_[place] = queue_[place - 1];
    queue_[place] = {pair.lower, &pair};
  }

  HWY_INLINE Pair* take_nearest() { return waiting_ > 0 ? queue_[--waiting_].pair : nullptr; }

  const robot::HullQuery& query_;
  const Placement& at_;
  double scale_, limit_, accuracy_;
  std::size_t count_ = 0, waiting_ = 0;
  int steps_ = 0;
  std::array<Waiting, most_hull_pairs> queue_;
  // A union spares them their constructors, which would take longer than most searches.
  union {
    Pair pairs_[most_hull_pairs];
  };
};

}  // namespace

std::optional<ConvexSeparation> search_hulls(const robot::HullQuery& query) {
  HullSearch search(query);
  return search.run();
}

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graze::detail {

HWY_EXPORT(search_hulls);

std::optional<ConvexSeparation> robot::nearest_by_hulls(const HullQuery& query) {
  return HWY_DYNAMIC_DISPATCH(search_hulls)(query);
}

}  // namespace graze::detail
#endif
