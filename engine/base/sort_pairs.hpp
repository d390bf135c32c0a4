#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <span>
#include <vector>

namespace graze::detail {

/// Orders pairs of 32-bit indices by `a` and then by `b`.
template <class Pair>
std::uint64_t pair_key(const Pair& pair) {
  return std::uint64_t{pair.a} << 32 | pair.b;
}

/// By `pair_key`, several times sooner than `std::sort`.
template <class Pair>
void sort_pairs(std::vector<Pair>& pairs) {
  using Count = std::uint32_t;
  constexpr std::size_t fewest_for_radix = 24;
  if (pairs.size() < fewest_for_radix || pairs.size() > std::numeric_limits<Count>::max()) {
    std::ranges::sort(pairs, {}, pair_key<Pair>);
    return;
  }
  Pair used{0, 0};
  for (const Pair& pair : pairs) used = {used.a | pair.a, used.b | pair.b};
  const auto b_bits = static_cast<int>(std::bit_width(used.b));
  const int key_bits = std::max(static_cast<int>(std::bit_width(used.a)) + b_bits, 1);

  // About as many buckets as pairs, while the counts stay in the nearest cache.
  constexpr int most_digit_bits = 11;
  const int widest = std::min(static_cast<int>(std::bit_width(pairs.size())), most_digit_bits);
  const int passes = (key_bits + widest - 1) / widest;
  const int digit_bits = (key_bits + passes - 1) / passes;
  const std::size_t buckets = std::size_t{1} << digit_bits;

  // The keys go back and forth between two halves of one block. Each pass counts the next digit.
  const auto block = std::make_unique_for_overwrite<std::uint64_t[]>(2 * pairs.size());
  std::span keys(block.get(), pairs.size());
  std::span other(block.get() + pairs.size(), pairs.size());
  std::array<Count, 1 << most_digit_bits> counts, starts;
  std::fill_n(counts.begin(), buckets, 0);
  std::ranges::transform(pairs, keys.begin(), [&](const Pair& pair) {
    const std::uint64_t key = std::uint64_t{pair.a} << b_bits | pair.b;
    ++counts[key & (buckets - 1)];
    return key;
  });
  const auto place_of = [&](std::uint64_t digits) { return starts[digits & (buckets - 1)]++; };
  for (int shift = 0;; shift += digit_bits) {
    std::exclusive_scan(counts.begin(), counts.begin() + buckets, starts.begin(), Count{0});
    if (shift + digit_bits >= key_bits) {
      for (const std::uint64_t key : keys) {
        pairs[place_of(key >> shift)] = {
            static_cast<std::uint32_t>(key >> b_bits),
            static_cast<std::uint32_t>(key & ((std::uint64_t{1} << b_bits) - 1))};
      }
      return;
    }
    std::fill_n(counts.begin(), buckets, 0);
    for (const std::uint64_t key : keys) {
      other[place_of(key >> shift)] = key;
      ++counts[key >> (shift + digit_bits) & (buckets - 1)];
    }
    std::swap(keys, other);
  }
}

}  // namespace graze::detail
