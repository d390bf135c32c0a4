#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace graze::detail {

/// The indices of a list of small keys, sorted by key and otherwise in order.
class Buckets {
 public:
  /// A key of `count` or more is in no bucket.
  void assign(std::span<const std::uint32_t> keys, std::size_t count) {
    firsts_.assign(count + 1, 0);
    for (const std::uint32_t key : keys) {
      if (key < count) ++firsts_[key];
    }
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    indices_.resize(firsts_.back());
    for (auto index = static_cast<std::uint32_t>(keys.size()); index-- > 0;) {
      if (keys[index] < count) indices_[--firsts_[keys[index]]] = index;
    }
  }

  std::span<const std::uint32_t> operator[](std::size_t key) const {
    return std::span(indices_).subspan(firsts_[key], firsts_[key + 1] - firsts_[key]);
  }

 private:
  std::vector<std::uint32_t> firsts_, indices_;
};

}  // namespace graze::detail
