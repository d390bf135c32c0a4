#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace graze::detail {

/// Derived data that is made by the first thread to need it.
template <class Value>
class Lazy {
 public:
  /// If `make` throws, the next call tries again. It may wait for TBB's tasks only in isolation,
  /// since another could be a query that needs this value.
  template <class Make>
  const Value& get(const Make& make) const {
    if (!is_made_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!is_made_) value_.emplace(make());
      is_made_ = true;
    }
    return *value_;
  }

  const Value* if_made() const { return is_made_ ? &*value_ : nullptr; }

 private:
  mutable std::atomic<bool> is_made_ = false;
  mutable std::mutex mutex_;
  mutable std::optional<Value> value_;
};

}  // namespace graze::detail
