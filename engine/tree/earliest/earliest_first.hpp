#pragma once

#include <algorithm>
#include <cstdint>

namespace graze::detail {

/// A heap of fixed size, for items with a `span` of time. Among those that start together the
/// newest goes first, which keeps a search's heap small.
template <class Item>
class EarliestFirst {
 public:
  int room() const { return capacity - size_; }

  void push(const Item& item) {
    entries_[size_++] = {item, pushed_++};
    std::push_heap(entries_, entries_ + size_, comes_later);
  }

  /// Takes the first item, unless none starts by `limit`.
  bool pop(double limit, Item& item) {
    if (size_ == 0 || entries_[0].item.span.from > limit) return false;
    item = entries_[0].item;
    std::pop_heap(entries_, entries_ + size_--, comes_later);
    return true;
  }

 private:
  struct Entry {
    Item item;
    std::uint64_t order;
  };

  static constexpr int capacity = 1024;
  static constexpr auto comes_later = [](const Entry& a, const Entry& b) {
    const double start_a = a.item.span.from;
    const double start_b = b.item.span.from;
    return start_a != start_b ? start_a > start_b : a.order < b.order;
  };

  Entry entries_[capacity];
  int size_ = 0;
  std::uint64_t pushed_ = 0;
};

}  // namespace graze::detail
