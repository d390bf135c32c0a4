#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

namespace graze::detail {

/// A list that is made by the first thread to need it.
template <class Element>
class LazyList {
 public:
  /// `make` must not wait for TBB tasks: one of them could be a query that needs this list.
  template <class Make>
  std::span<const Element> get(const Make& make) const {
    if (!is_made_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!is_made_) elements_ = make();
      is_made_ = true;
    }
    return elements_;
  }

  std::size_t heap_bytes() const { return is_made_ ? elements_.capacity() * sizeof(Element) : 0; }

 private:
  mutable std::atomic<bool> is_made_ = false;
  mutable std::mutex mutex_;
  mutable std::vector<Element> elements_;
};

}  // namespace graze::detail
