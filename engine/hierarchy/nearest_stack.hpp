// The order of a search for the nearest: depth first, into the most promising child.

#if defined(GRAZE_NEAREST_STACK_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef GRAZE_NEAREST_STACK_HPP
#undef GRAZE_NEAREST_STACK_HPP
#else
#define GRAZE_NEAREST_STACK_HPP
#endif

#include <bit>

#include "hierarchy/lanes/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace graze::detail::HWY_NAMESPACE {

template <class Item>
class NearestStack {
 public:
  explicit NearestStack(const Item& root) { entries_[0] = {root, -0x1p120F}; }

  /// Takes the next item whose bound is within the limit, if any is left.
  HWY_INLINE bool pop(float limit, Item& item) {
    while (size_ > 0) {
      const Entry& entry = entries_[--size_];
      item = entry.item;
      if (entry.bound <= limit) return true;
    }
    return false;
  }

  /// Adds `item_of(lane)` for each of `lanes`, with the least key on top.
  template <class ItemOf>
  HWY_INLINE void push(unsigned lanes, const Lanes& bounds, const Lanes& keys,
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

  Entry entries_[2 * max_tree_depth * lane_count];
  int size_ = 1;
};

}  // namespace graze::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
