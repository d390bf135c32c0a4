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
// On a hull that is this many times its size, another's imprint counts as a small spot. It may
// miss by this share of its size, as it does a face that is flat but for its noise.
constexpr double spot_ratio = 1.5, spot_play = 0.01;
// Shares of the meshes' sizes: the accuracy of a distance, and the least that has a sure normal.
constexpr double hull_accuracy = 2e-11, least_hull_gap = 1e-8;

/// A height carries its corner's index in its last bits, so one maximum finds both.
HWY_INLINE std::uint32_t farthest_corner(const HullTree& tree, const Point& direction) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr std::uint32_t size = HullTree::CornerPack::size;
  constexpr std::uint64_t index_bits = HullTree::most_packed_corners - 1;
  if (tree.packs().empty()) return tree.table().farthest(direction);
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
    Pair* pair = &add(query_.trees, unit_or_x(between(query_.trees)), 0);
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
      const Approach unknown{0, Bounds::all_space(), Bounds::all_space()};
      halve(*pair, side, *pair->trees[side], is_apart ? approach_of(*pair, side) : unknown,
            most_hull_pairs);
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

  /// Its search starts when it is first the nearest, which many never are.
  HWY_INLINE Pair& add(const Trees& trees, const Point& normal, double lower) {
    Pair& pair = *new (&pairs_[count_++]) Pair;
    pair.trees = trees;
    pair.normal = normal;
    pair.lower = lower;
    return pair;
  }

  HWY_INLINE void start(Pair& pair) const {
    const convex::Vertex first = support(pair, pair.normal);
    pair.simplex.start(first);
    pair.lower = std::max(pair.lower, -dot(first.w, pair.normal));
  }

  Progress advance(Pair& pair) {
    const double next = waiting_ > 0 ? std::min(queue_[waiting_ - 1].lower, limit_) : limit_;
    if (pair.simplex.size() == 0) {
      start(pair);
      if (pair.lower > next + accuracy_) return Progress::overtaken;
    }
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

  /// What two hulls that are apart tell of the parts of one of them. Boxes are in its frame.
  struct Approach {
    double gap;      // That of the plane between them.
    Bounds face;     // Of its nearest face.
    Bounds imprint;  // Of the other hull, once that has crossed the gap.
  };

  HWY_INLINE Approach approach_of(const Pair& pair, int side) const {
    Approach made{std::max(pair.upper - accuracy_, 0.0), {}, {}};
    for (int i = 0; i < pair.simplex.size(); ++i) {
      const auto& [w, on_a] = pair.simplex[i];
      made.face.include(side == 0 ? on_a : at_.to_world(on_a) - (1 / scale_) * w);
    }
    const Bounds& other = pair.trees[1 - side]->bounds();
    const Point across = (made.gap / scale_) * pair.normal, half = 0.5 * other.size();
    const Matrix sizes{magnitudes(at_.rotation[0]), magnitudes(at_.rotation[1]),
                       magnitudes(at_.rotation[2])};
    made.imprint =
        side == 0
            ? Bounds::around(at_.to_local(other.center() - across), transposed_times(sizes, half))
            : Bounds::around(at_.to_world(other.center()) + across, times(sizes, half));
    return made;
  }

  /// A part lies behind the plane, so its distance from the imprint adds to the gap at a right
  /// angle or worse. It is halved again at once if it holds the whole of the nearest face, and so
  /// has the same nearest point, or if the imprint is a small spot on it. No more than `room`
  /// pairs are in use afterwards.
  void halve(const Pair& pair, int side, const HullTree& tree, const Approach& approach,
             std::size_t room) {
    Trees trees = pair.trees;
    const double other_size = trees[1 - side]->size();
    const int holder = tree.half_holding(approach.face);
    for (int i = 0; i < 2; ++i) {
      const HullTree& half = *(trees[side] = tree.halves()[i].get());
      const Point gaps = greater(half.bounds().min - approach.imprint.max,
                                 approach.imprint.min - half.bounds().max);
      const double aside = squared(scale_ * greater(gaps, {}));
      const bool is_spot = approach.gap > 0 && half.size() > spot_ratio * other_size &&
                           greatest_coordinate(gaps) < spot_play * other_size;
      const std::size_t end = i == 0 ? room - 1 : room;
      if ((i == holder || is_spot) && !half.is_leaf() && count_ + 2 <= end) {
        halve(pair, side, half, approach, end);
      } else {
        wait(add(trees, pair.normal,
                 std::max(pair.lower, std::sqrt(approach.gap * approach.gap + aside) - accuracy_)));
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
