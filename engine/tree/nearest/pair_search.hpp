// The two orders in which a pair of trees is searched for the nearest: from the roots, or from the
// front that the last search left.

#if defined(GRAZE_PAIR_SEARCH_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_PAIR_SEARCH_HPP
#undef GRAZE_PAIR_SEARCH_HPP
#else
#define GRAZE_PAIR_SEARCH_HPP
#endif

#include <algorithm>
#include <bit>
#include <span>

#include "tree/nearest/nearest_tests.hpp"
#include "tree/nearest/search_front.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

/// Steps that are taken together, sorted by what they open.
struct NearestBatch {
  /// Without a branch, since leaves and nodes come in no order.
  GRAZE_INLINE void add(const Step& step, unsigned lanes, std::size_t place) {
    const std::size_t is_leaf = step.child.is_leaf() ? 1 : 0;
    nodes[node_count].step = leaves[leaf_count] = step;
    nodes[node_count].lanes = lanes;
    node_places[node_count] = leaf_places[leaf_count] = place;
    node_count += 1 - is_leaf;
    leaf_count += is_leaf;
  }

  /// The leaves have that long to arrive from memory.
  template <Boxes boxes>
  GRAZE_INLINE void open_nodes(const NearestTests<boxes>& tests) {
    for (const Step& step : std::span(leaves, leaf_count)) tests.prefetch_leaves(step);
    tests.open_nodes(std::span(nodes, node_count));
  }

  OpenedNode nodes[nearest_batch_size];
  Step leaves[nearest_batch_size];
  std::size_t node_places[nearest_batch_size], leaf_places[nearest_batch_size];  // In a front.
  std::size_t node_count = 0, leaf_count = 0;
};

/// Steps that wait, each with a lower bound.
class BoundedSteps {
 public:
  /// Below this size it has room for a batch's children, and then for a dive.
  static constexpr int batch_room = 1024;

  int size() const { return size_; }

  GRAZE_INLINE void push(const ChildSteps& children, const LaneValues& bounds, unsigned lanes) {
    const int size = size_;
    children.pack(lanes, opened_ + size, kept_and_side_ + size);
    for (int i = 0, count = size; i < part_count; ++i) {
      const unsigned part = lanes >> (i * part_size) & ((1U << part_size) - 1);
      const auto order = hn::IndicesFromVec(
          LaneTag(), hn::PromoteTo(IndexTag(), hn::LoadU(hn::Rebind<std::uint8_t, IndexTag>(),
                                                         packed_lanes[part].data())));
      hn::StoreU(hn::TableLookupLanes(load(bounds.values).part[i], order), LaneTag(),
                 bounds_ + count);
      count += std::popcount(part);
    }
    size_ = size + std::popcount(lanes);
  }

  /// Takes up to `most` steps within the limit from the top, and gives their places.
  GRAZE_INLINE int pop(float limit, int* places, int most) {
    int count = 0;
    int size = size_;
    while (size > 0 && count < most) {
      places[count] = --size;
      count += bounds_[size] <= limit ? 1 : 0;
    }
    size_ = size;
    return count;
  }

  /// Valid until the next push.
  template <Boxes boxes>
  GRAZE_INLINE Step at(int place, const TreePair<boxes>& trees) const {
    const unsigned side = kept_and_side_[place] % 2;
    return {side, trees.child(side, opened_[place]), opened_[place], kept_and_side_[place] / 2};
  }

  /// Brings the step with the least bound to the top, or drops all if that is beyond the limit.
  GRAZE_INLINE void raise_nearest(float limit) {
    std::fill_n(bounds_ + size_, lane_count, out_of_reach);
    Lanes lowest = out_of_reach;
    for (int i = 0; i < size_; i += lane_count) lowest = min(lowest, load(bounds_ + i));
    const float bound = least(lowest);
    if (!(bound <= limit)) {
      size_ = 0;
      return;
    }
    int best = 0;
    while (bits(load(bounds_ + best) <= bound) == 0) best += lane_count;
    best += first_lane(bits(load(bounds_ + best) <= bound));
    std::swap(bounds_[best], bounds_[size_ - 1]);
    std::swap(opened_[best], opened_[size_ - 1]);
    std::swap(kept_and_side_[best], kept_and_side_[size_ - 1]);
  }

 private:
  // A push writes whole vectors, past the last step.
  static constexpr int capacity =
      batch_room + lane_count * nearest_batch_size + most_steps_of_a_dive + lane_count;

  alignas(32) float bounds_[capacity];
  BoxIndex opened_[capacity];
  BoxIndex kept_and_side_[capacity];
  int size_ = 0;
};

/// Dives find a limit soonest, and after the first few it is nearly always close to the answer.
/// What is still within it must then be opened in any order, so it goes in batches.
template <Boxes boxes>
class SearchFromRoots {
 public:
  explicit SearchFromRoots(const NearestTests<boxes>& tests) : tests_(tests) {}

  std::size_t run() {
    dive(tests_.first_step());
    for (int dives = 0, falls = 0; waiting_.size() > 0;) {
      const float limit = tests_.limit();
      const bool has_room = waiting_.size() < BoundedSteps::batch_room;
      const bool is_early = dives < first_dives;
      if (has_room && is_early) waiting_.raise_nearest(limit);
      const bool is_batch = has_room && !is_early && falls < most_falls;
      int places[nearest_batch_size];
      const int count = waiting_.pop(limit, places, is_batch ? nearest_batch_size : 1);
      if (count == 0) break;
      if (is_batch) {
        take_batch(std::span(places, count));
        falls += tests_.limit() < limit ? 1 : 0;
      } else {
        dive(waiting_.at(places[0], tests_.trees()));
        dives += is_early ? 1 : 0;
      }
    }
    return steps_;
  }

 private:
  // These start from the least bound, which is the likeliest place for a nearer part of the meshes.
  static constexpr int first_dives = 24;
  // A limit that keeps falling is far from the answer, and only dives take the nearest first.
  static constexpr int most_falls = 32;

  /// Into the most promising child, for as long as one is within the limit.
  HWY_NOINLINE void dive(Step step) {
    for (++steps_; !step.child.is_leaf(); ++steps_) {
      OpenedNode opened;
      opened.step = step;
      opened.lanes = all_lanes;
      const Lanes keys = tests_.open_node(opened);
      if (opened.near == 0) return;
      const int best = least_lane(out_of_reach_unless(opened.near, keys));
      const ChildSteps children = tests_.children(opened);
      waiting_.push(children, opened.bounds, opened.near & ~(1U << best));
      step = children.step(tests_.trees(), step, best);
    }
    tests_.test_leaves({&step, 1}, nullptr);
  }

  GRAZE_INLINE void take_batch(std::span<const int> places) {
    NearestBatch batch;
    for (const int place : places) batch.add(waiting_.at(place, tests_.trees()), all_lanes, 0);
    steps_ += places.size();
    batch.open_nodes(tests_);
    for (const OpenedNode& opened : std::span(batch.nodes, batch.node_count))
      waiting_.push(tests_.children(opened), opened.bounds, opened.near);
    tests_.test_leaves(std::span(batch.leaves, batch.leaf_count), nullptr);
  }

  const NearestTests<boxes>& tests_;
  BoundedSteps waiting_;
  std::size_t steps_ = 0;
};

/// The front is its own queue: the pairs that a batch finds near are added at its end.
template <Boxes boxes>
class SearchFromFront {
 public:
  SearchFromFront(const NearestTests<boxes>& tests, SearchFront& front)
      : tests_(tests), front_(front) {}

  void run() {
    if (front_.size() == 0) {
      front_.make_room(1);
      add(tests_.first_step(), -0x1p100F);
    }
    for (std::size_t next = front_.first_due(); next < front_.size();) {
      const float due = front_.due_key(tests_.limit());
      std::uint32_t places[nearest_batch_size];
      int count = 0;
      for (; next < front_.size() && count < nearest_batch_size; ++next) {
        places[count] = static_cast<std::uint32_t>(next);
        count += front_[next].key <= due ? 1 : 0;
      }
      if (count == 0 || !front_.make_room(count)) return;
      take_batch(std::span(places, count));
    }
  }

 private:
  GRAZE_INLINE void add(const Step& step, float bound) {
    front_.add({front_.key_of(bound), step.opened, step.kept, static_cast<std::uint16_t>(step.side),
                all_lanes});
  }

  GRAZE_INLINE void take_batch(std::span<const std::uint32_t> places) {
    NearestBatch batch;
    for (const std::uint32_t place : places) {
      const SearchFront::Pair& pair = front_[place];
      batch.add({pair.side, tests_.trees().child(pair.side, pair.opened), pair.opened, pair.kept},
                pair.lanes, place);
    }
    batch.open_nodes(tests_);

    LaneList near;
    for (unsigned i = 0; i < batch.node_count; ++i) {
      const OpenedNode& opened = batch.nodes[i];
      SearchFront::Pair& pair = front_[batch.node_places[i]];
      near.add(i, opened.near);
      pair.lanes = static_cast<std::uint16_t>(opened.lanes & ~opened.near);
      pair.key = front_.key_of(least(out_of_reach_unless(pair.lanes, load(opened.bounds.values))));
    }
    for (const unsigned box : near) {
      const OpenedNode& opened = batch.nodes[box / lane_count];
      const int lane = static_cast<int>(box % lane_count);
      add(tests_.children(opened).step(tests_.trees(), opened.step, lane), opened.bounds[lane]);
    }
    if (batch.leaf_count == 0) return;
    float bounds[nearest_batch_size];
    tests_.test_leaves(std::span(batch.leaves, batch.leaf_count), bounds);
    for (std::size_t i = 0; i < batch.leaf_count; ++i)
      front_[batch.leaf_places[i]].key = front_.key_of(bounds[i]);
  }

  const NearestTests<boxes>& tests_;
  SearchFront& front_;
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
