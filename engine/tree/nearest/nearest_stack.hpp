// The order of a search for the nearest: depth first, into the most promising child.

#if defined(GRAZE_NEAREST_STACK_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_NEAREST_STACK_HPP
#undef GRAZE_NEAREST_STACK_HPP
#else
#define GRAZE_NEAREST_STACK_HPP
#endif

#include <algorithm>
#include <bit>

#include "tree/lanes/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

template <class Item>
class NearestStack {
 public:
  explicit NearestStack(const Item& root) { entries_[0] = {root, -0x1p120F}; }

  /// Takes the next item whose bound is within the limit, if any is left.
  GRAZE_INLINE bool pop(float limit, Item& item) {
    while (size_ > 0) {
      const Entry& entry = entries_[--size_];
      item = entry.item;
      if (entry.bound <= limit) return true;
    }
    return false;
  }

  int size() const { return size_; }

  /// Brings the item with the least bound to the top, for the first few dives of a search. One of
  /// those nearly always ends close to the answer, and after that the order hardly matters.
  GRAZE_INLINE void restart_from_best(float limit) {
    if (restarts_ == max_restarts || size_ > restart_room) return;
    ++restarts_;
    int kept = 0;
    int best = 0;
    float least = limit;
    for (int i = 0; i < size_; ++i) {
      const Entry entry = entries_[i];
      entries_[kept] = entry;
      best = entry.bound < least ? kept : best;
      least = entry.bound < least ? entry.bound : least;
      kept += entry.bound <= limit ? 1 : 0;
    }
    size_ = kept;
    if (size_ > 0) std::rotate(entries_ + best, entries_ + best + 1, entries_ + size_);
  }

  /// Adds `item_of(lane)` for each of `lanes`, with the least key on top.
  template <class ItemOf>
  GRAZE_INLINE void push(unsigned lanes, const Lanes& bounds, const Lanes& keys,
                         const ItemOf& item_of) {
    const LaneValues bound(bounds);
    const LaneValues key(keys);
    for (unsigned left = lanes; left != 0; left &= left - 1) {
      const int lane = first_lane(left);
      const unsigned greater = bits(keys > key[lane]);
      const unsigned equal_and_later = bits(Lanes(key[lane]) <= keys) & (left - 1) & left;
      entries_[size_ + std::popcount((greater & lanes) | equal_and_later)] = {item_of(lane),
                                                                              bound[lane]};
    }
    size_ += std::popcount(lanes);
  }

 private:
  struct Entry {
    Item item;
    float bound;
  };

  static constexpr int max_restarts = 16;
  static constexpr int restart_room = 256;

  // A dive adds fewer than `lane_count` items for each level of two trees.
  Entry entries_[restart_room + 2 * max_tree_depth * lane_count];
  int size_ = 1;
  int restarts_ = 0;
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
